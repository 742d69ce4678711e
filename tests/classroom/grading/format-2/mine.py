from kernelbook.exercises import Number, Private, Written

EXERCISES = [
    Private(
        Number("max-margin/total", "The total", 13, reason="", hints=[], explanation="Add them."),
        "What is the sum of the numbers in `lengths.txt`?",
        starter='total = np.loadtxt("lengths.txt").sum()',
    ),
    Private(
        Written("max-margin/why", "Why", rubric={"Names noise.": 2}, explanation="Noise."),
        "Why prefer a wide margin?",
    ),
]
