from kernelbook.exercises import Number

EXERCISES = [Number("max-margin/total", "The total", 12, reason="", hints=[], explanation="")]
