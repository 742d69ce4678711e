# The pages of the course, in order. Delete, move or add lines: the numbers and links follow.
# kernelbook/NAME is a page of the installed book, and book/NAME is your own book/NAME.md.
# A page that is not named here is not published.
format: jb-book
root: book/index
parts:
  - caption: Kernels
    numbered: true
    chapters:
      - file: kernelbook/dual-ridge
      - file: kernelbook/kernel-trick
      - file: kernelbook/case-study
      - file: kernelbook/eigenfunctions
      - file: kernelbook/kernel-pca
  - caption: Support vector machines
    numbered: true
    chapters:
      - file: kernelbook/max-margin
      - file: kernelbook/soft-margin
      - file: kernelbook/tuning
      - file: kernelbook/svr
  - caption: Theory and beyond
    numbered: true
    chapters:
      - file: kernelbook/generalisation
      - file: kernelbook/rkhs
      - file: kernelbook/kernel-design
      - file: kernelbook/gaussian-processes
      - file: kernelbook/distributions
  - caption: In practice
    numbered: true
    chapters:
      - file: kernelbook/rfe
      - file: kernelbook/calibration
      - file: kernelbook/kernel-logistic
      - file: kernelbook/scaling-up
      - file: kernelbook/workbench
  - caption: Our own pages
    numbered: true
    chapters:
      - file: book/example
      - file: book/week-1
  - caption: Projects
    chapters:
      - file: kernelbook/projects
      - file: kernelbook/report-concrete
      - file: kernelbook/report-splice
      - file: kernelbook/report-helmet
  - caption: Reference
    chapters:
      - file: kernelbook/homework
      - file: kernelbook/gallery
      - file: kernelbook/slides
      - file: kernelbook/duality
      - file: kernelbook/glossary
      - file: kernelbook/notation
      - file: kernelbook/data
      - file: kernelbook/api
      - file: kernelbook/bibliography
