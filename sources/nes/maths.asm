\ Sines and random numbers.

\ Out: A = A * SIN(Y), signed. A must be below 128. X is kept.
.ScaleSine
{
    STA factor
    LDA sineSizes,Y
    LSR A
    STA product
    LDA #0
    FOR bit, 0, 7
        BCC clear
        CLC
        ADC factor
    .clear
        ROR A
        ROR product
    NEXT

    ASL product                 \ Round to the nearest
    ADC #0
    CPY #2 * QUARTER_TURN
    BCC done
    EOR #&FF
    ADC #0
.done
    RTS
}

\ Out: A = A * COS(Y), likewise
.ScaleCosine
    PHA
    TYA
    CLC
    ADC #QUARTER_TURN
    TAY
    PLA
    JMP ScaleSine

\ Out: A = a pseudo-random byte; X and Y are kept
.Random
{
    LDA seed                    \ 5n + 1 takes every value in turn
    ASL A
    ASL A
    SEC
    ADC seed
    STA seed
    EOR time
    RTS
}

\ The size of each angle's sine, in 255ths
.sineSizes
    FOR n, 0, 255
        EQUB 255 * ABS(SIN(n * PI / 128)) + 0.5
    NEXT
