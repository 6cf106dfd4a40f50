; The start of every module that lave hands to ca65.

; The front end has already checked each instruction against the source's own CPU. Under this
; setting ca65 takes them all, and does not object to JMP ($xxFF).
.setcpu "65SC02"

; Short runs of data are strings, which ca65 reads faster than lists of numbers.
.feature string_escapes
