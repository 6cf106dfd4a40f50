\ Multiplication, sines and random numbers.

\ Uses ab = (a + b)^2 / 4 - (a - b)^2 / 4, which holds with the quarters
\ rounded down.
\ In:  A and Y, unsigned
\ Out: product = A * Y, A = its high byte; X is kept
.Multiply
{
    STA factor
    STY otherFactor
    SEC
    SBC otherFactor
    BCS gotDifference
    EOR #&FF
    ADC #1
.gotDifference
    TAY
    LDA quarterSquaresLow,Y
    STA product
    LDA quarterSquaresHigh,Y
    STA product + 1

    LDA factor
    CLC
    ADC otherFactor
    TAY
    BCS largeSum
    SEC
    LDA quarterSquaresLow,Y
    SBC product
    STA product
    LDA quarterSquaresHigh,Y
    SBC product + 1
    STA product + 1
    RTS

.largeSum
    LDA quarterSquaresLow + 256,Y
    SBC product
    STA product
    LDA quarterSquaresHigh + 256,Y
    SBC product + 1
    STA product + 1
    RTS
}

\ The same for signed bytes. A negative one reads as 256 too much, so the
\ product is 256 times the other factor too much.
.MultiplySigned
{
    JSR Multiply
    BIT factor
    BPL firstDone
    SEC
    SBC otherFactor
.firstDone
    BIT otherFactor
    BPL secondDone
    SEC
    SBC factor
.secondDone
    STA product + 1
    RTS
}

\ Adds A * SIN(Y), rounded, to the 16-bit number at zero-page address X.
\ A is unsigned. X is kept.
.AddSine
{
    CPY #HALF_TURN
    PHP
    PHA
    LDA sineSizes,Y
    TAY
    PLA
    JSR Multiply
    ASL product
    ADC #0
    PLP
    BCS subtract

    ADC 0,X
    STA 0,X
    BCC done
    INC 1,X
    RTS

.subtract
    EOR #&FF
    ADC 0,X
    STA 0,X
    BCS done
    DEC 1,X
.done
    RTS
}

\ Out: A = the next of 255 pseudo-random bytes; X and Y are kept
.Random
{
    LDA seed
    ASL A
    BCC done
    EOR #&CF
.done
    STA seed
    RTS
}

ALIGN 256                       \ Indexing across a page costs a cycle

.quarterSquaresLow
    FOR n, 0, 511
        EQUB LO(n * n DIV 4)
    NEXT

.quarterSquaresHigh
    FOR n, 0, 511
        EQUB HI(n * n DIV 4)
    NEXT

\ The size of each angle's sine, in 256ths
.sineSizes
    FOR n, 0, 255
        size = INT(256 * ABS(SIN(n * PI / HALF_TURN)) + 0.5)
        IF size > 255
            EQUB 255
        ELSE
            EQUB size
        ENDIF
    NEXT
