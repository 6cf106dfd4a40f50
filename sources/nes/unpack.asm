\ Unpacks what `lave gfx import --packed` writes. Each code is one byte:
\
\   &01-&0F  that many zeros             &31-&3E  that many bytes follow as they are
\   &11-&1F  that many of &FF            &3F      the end
\   &21-&2F  that many of the next byte  others   the byte itself

END_OF_STREAM = &3F

\ Sends the stream at source to PPU_DATA, and leaves source just after it.
.Unpack
{
    LDY #0
.code
    JSR fetch
    CMP #END_OF_STREAM
    BEQ done
    BCS itself
    STA temp
    AND #&0F
    TAX
    LDA temp
    CPX #0
    BEQ itself

    CMP #&30
    BCS literal
    CMP #&20
    BCS repeatNext
    CMP #&10
    LDA #0
    BCC repeat
    LDA #&FF
    BCS repeat

.itself
    LDX #1
    BNE repeat
.repeatNext
    JSR fetch
.repeat
    STA PPU_DATA
    DEX
    BNE repeat
    BEQ code

.literal
    JSR fetch
    STA PPU_DATA
    DEX
    BNE literal
    BEQ code

.fetch
    LDA (source),Y
    INC source
    BNE done
    INC source + 1
.done
    RTS
}
