"""Everything that the site hosts and we did not write. docs/site.md says how to change a pin."""

from kernelbook.site.vendor import NpmPackage, Wheel

MATHJAX = NpmPackage(
    "mathjax",
    "3.2.2",
    "sha512-Bt+SSVU8eBG27zChVewOicYs7Xsdt40qm4+UpHyX7k0/O9NliPc+x77k1/FEsPsjKPZGJvtRZM1vO+geW0OhGw==",
    files=(
        "LICENSE",
        "es5/tex-chtml.js",
        "es5/input/tex/extensions/*.js",  # Loaded on demand, by \boldsymbol for one.
        "es5/output/chtml/fonts/woff-v2/*.woff",
        # The parts that the build runs, without a browser.
        "es5/startup.js",
        "es5/core.js",
        "es5/adaptors/liteDOM.js",
        "es5/input/tex.js",
        "es5/output/chtml.js",
        "es5/output/chtml/fonts/tex.js",
        "es5/a11y/assistive-mml.js",
    ),
)
PYODIDE = NpmPackage(
    "pyodide",
    "314.0.8",
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ==",
    files=("pyodide.mjs", "pyodide.asm.*", "pyodide-lock.json", "python_stdlib.zip"),
)
WIDGET_MANAGER = NpmPackage(
    "@jupyter-widgets/html-manager",
    "1.0.15",
    "sha512-5thBIV6ymNgmPVOHvzx+gGy8ZSKmSazhtGw4/c4xJDVzRhG9PTeQsRjF3FUTopvFi//SABeNz1yp47bCrJ3CQA==",
    files=("dist/libembed-amd.js", "dist/embed.js.LICENSE.txt"),
)
REVEAL = NpmPackage(
    "reveal.js",
    "6.0.2",
    "sha512-JYIg5D9aoxoaLeb84O+OvAwsKWdIavVgEDScxtYEXFCT6t6TQrhNtSgogcjdCpdLsWglhJn3zyE3fUOwiH5KEg==",
    files=("LICENSE", "dist/reveal.mjs", "dist/reveal.css"),
)
WHEELS = (
    Wheel(
        "bqplot",
        "0.13.1",
        "sha512-3XkZAEUPicxjPrWd101hnV9e3iDmcOeIEQywvKogvB1zM+0UpJEsg1NgtsKXtz4S07wGB4I12TppFTWsNLk0SQ==",
    ),
    Wheel(
        "bqscales",
        "0.3.7",
        "sha512-c8AL/IKsv/4I//rK/+3InaxmHLF5GyfzTHW9KNeMzGbNH1OJ4VQK6Vgxy1kDQV+4K9SCcJpZwJIm2FoeKluVgg==",
    ),
    Wheel(
        "comm",
        "0.2.3",
        "sha512-uCYxMhfpooWHMYV9iyF5QusTzcuPqqwysF+O9GuRG9zFFkSDbaFjwGVTn6/KKEcnyEdopPsECoJdVgcX6ayJJw==",
    ),
    Wheel(
        "contourpy",
        "1.4.0",
        "sha512-HnSbouIF2QcLtroBH2PL6klRaN9nwwXZ5CphUcZbwFbIFAVpbO1HVM5uzgcC0EJB9cdqRnD+WC6V5LAu6TIVow==",
    ),
    Wheel(
        "ipywidgets",
        "8.1.9",
        "sha512-i9VvVK2+qlxCs17B5KQYdliOuC6VhTB3OUcnIEdqniLClsmCjsZTyhGL8NBvQxKucick5ihUvwb1LDHX6YBC+w==",
    ),
    Wheel(
        "numpy",
        "2.6.0rc1",
        "sha512-6Ch7AOl3icz9+k4sNIEpVOaKL1za3A3Eh6jafCig2K7XZ+ts2X9vpZ5M8N714XuQI7HvG9RZZ/FfbnRYXSarfA==",
    ),
    Wheel(
        "traitlets",
        "5.16.1",
        "sha512-P1UGdlYFzjzxpIdJW+nms/nHLm3PMxunT70WgUZQ8K50VR43TBp3gWcPlA6z8kebwO3KfZbaB2VCvUsP3I45ig==",
    ),
    Wheel(
        "traittypes",
        "0.2.3",
        "sha512-yT6FU3k0dFF7ofhx8Vluk4stO75o3BHnnqXZ9kYVj4mRIg54TT18aAGrxezQujTmgFZqetJEGBidFhghEbng5g==",
    ),
)
# CodeMirror, the editor of code exercises. Each is one ES module, the first of its files.
EDITOR = (
    NpmPackage(
        "@codemirror/autocomplete",
        "6.20.4",
        "sha512-yF8RhOf2SXlg00+qtupzLhrglcas61boqaONiNcbPIebHCpJocpqTBA6dyrtUrQO47hqyTdeob/3XnYilT7TaQ==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@codemirror/commands",
        "6.11.2",
        "sha512-NbH6Q9lmcXvf9s5/mMJIwL2Hjl2NEdsN/dDlezGnaFOQgNZ59dT7ndKUf21/PIjJacD/Ti2Ifi4TsBkO6WHvsg==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@codemirror/lang-python",
        "6.2.1",
        "sha512-IRjC8RUBhn9mGR9ywecNhB51yePWCGgvHfY1lWN/Mrp3cKuHr0isDKia+9HnvhiWNnMpbGhWrkhuWOc09exRyw==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@codemirror/language",
        "6.13.1",
        "sha512-zfvU2r3TyylQLMj/te+5CnQ0rSqZi8B1oTCBbQkagcLW4Xc6imab6qN+pEJhsuNOLaJqiRyBXp9UhWA1DhVvDw==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@codemirror/state",
        "6.7.6",
        "sha512-kAz+AncRtKuIknedxT1bq4XwXv4UowhbkHU1myPrtVb/jZtImWuV5BXzv5vK6i3kYACsdiZiQKFQQ5Mq7elW8w==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@codemirror/streamparser",
        "6.0.0",
        "sha512-JTFPF6xrfjt0mnfGPgzcLiMwYmvIyNaoizp8BYzv8FE8KrT6GBGDZ190rtt+O7Wke3gG/MFHyiY9YGNeimof4w==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@codemirror/view",
        "6.44.3",
        "sha512-mPhbIjcKO7ZM87ewSWnpQzatJgteDP9MQ8SFUtn0rluXiCPPot18Cu1PNlcrg+Ckt0+1uO2L0/2HqTC0eboi+g==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@lezer/common",
        "1.5.7",
        "sha512-3+3PN+M/3xSjrlQz8/wBPOl+JYGJ+G37ZszHfnhphFwj41qPUPxsz4WEic3ZyVpL23rX1qefaGqz0lA7jGUqwg==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@lezer/highlight",
        "1.2.5",
        "sha512-O1GMVKgtf5YspFaRzpmqkVgMtIk2HG9uMAbH6wdAIdNh3TVzCsch/+cRi+6l2//UGDKe6NB9BW3cvuR5ezMQ0w==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@lezer/lr",
        "1.4.14",
        "sha512-f1RBJ41YrcpBXZZyQ29T47mF0QiMlkyPzmAfjejqBIl4pbtsF2lXMVcxI6KR4JjDvT4Jn3Jl2KlQECP74L8r3Q==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@lezer/python",
        "1.1.21",
        "sha512-plTUN2ZkLUjY9Eu+JYZzDueCbw+lFzfe99pkS3cg0mXSsPuiQUxFowwUybDJW1vFdsFKkHnWlThaZi0abXkK+g==",
        files=("dist/index.js", "LICENSE"),
    ),
    NpmPackage(
        "@marijn/find-cluster-break",
        "1.0.4",
        "sha512-Wy0V7+SGUjnF9/TkiM1hKVDPj7jKXduPNboMVtHTA8dySMURWqfg/JZ9E2Sq8JgSJmkl7k7Qe9FLeMSrSraWmQ==",
        files=("src/index.js", "LICENSE"),
    ),
    NpmPackage(
        "crelt",
        "1.0.7",
        "sha512-aK6BbWfhf4U/wCcLHKPJl/xa6VkVstRaPywWtMKGwuOLc/wZTyQYuoxgvZnNsBvv7Kg3YTBQYYBCggcviQczuA==",
        files=("index.js", "LICENSE"),
    ),
    NpmPackage(
        "style-mod",
        "4.1.5",
        "sha512-WQ2llCZa9sZSkJA+aOwpg5DkfbAXFKGh//t3MRTBeruFiSBC+GXUmbBzrw3bXyboCWAbtCW9InDfBsXrRD/rAg==",
        files=("src/style-mod.js", "LICENSE"),
    ),
    NpmPackage(
        "w3c-keyname",
        "2.2.8",
        "sha512-dpojBhNsCNN7T82Tm7k26A6G9ML3NkhDsnw9n/eoxSRlVBB4CEtIQ/KTCLI2Fwf3ataSXRhYFkQi3SlnFwPvPQ==",
        files=("index.js", "LICENSE"),
    ),
)
