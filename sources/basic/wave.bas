   10 REM Prints a message along a sine wave, in MODE 7.
   20 REM Build it with "lave build", or CHAIN it on a BBC Micro.
   30 REM W% is how many waves fit across the screen.
   40 IF W%=0 THEN W%=1
   50 message$="ASSEMBLED BY BBC BASIC, CA65 AND LD65"
   60 oswrch=&FFEE:origin=&2000
   70 DIM code% 255
   80 FOR pass%=4 TO 6 STEP 2
   90 P%=origin:O%=code%
  100 [OPT pass%
  110 .start
  120 OPT FNvdu(22):OPT FNvdu(7)
  130 LDX #0
  140 .letter
  150 OPT FNvdu(31) \ move to column X, on the wave
  160 TXA:JSR oswrch
  170 LDA rows,X:JSR oswrch
  180 LDA text,X:JSR oswrch
  190 INX:CPX #LEN message$:BNE letter
  200 OPT FNvdu(30)
  210 RTS
  220 .text EQUS message$
  230 .rows
  240 ]
  250 FOR I%=0 TO LEN message$-1
  260 [OPT pass%:EQUB 12.5-8*SIN(2*PI*W%*I%/40):]
  270 NEXT
  280 NEXT
  290 OSCLI "SAVE Wave "+STR$~code%+" "+STR$~O%+" "+STR$~start+" "+STR$~origin
  300 boot%=OPENOUT "!BOOT":PROCline("*RUN Wave"):CLOSE #boot%
  310 END
  320 DEF FNvdu(byte%)
  330 [OPT pass%:LDA #byte%:JSR oswrch:]
  340 =pass%
  350 DEF PROCline(line$)
  360 FOR I%=1 TO LEN line$:BPUT #boot%,ASC MID$(line$,I%):NEXT
  370 BPUT #boot%,13
  380 ENDPROC
