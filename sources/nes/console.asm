\ Starting up, keeping time and reading the pad.

.Reset
{
    SEI
    LDX #&40
    STX APU_FRAME               \ No interrupts from the sound hardware
    LDX #&FF
    TXS
    INX
    STX DMC_CTRL
    STX PPU_CTRL
    STX PPU_MASK

    TXA
.clear
    FOR page, 0, 7
        STA page * 256,X
    NEXT
    INX
    BNE clear

    JSR WaitForVBlank           \ The PPU takes two frames to wake
    JSR WaitForVBlank
    JSR DetectPal
    JMP Start
}

\ From the start of one VBlank, the next comes after 29,781 cycles on NTSC and
\ 33,248 on PAL. This looks for it in between.
.DetectPal
{
    LDY #24                     \ Of 1,286 cycles each
    LDX #0
.delay
    DEX
    BNE delay
    DEY
    BNE delay
    BIT PPU_STATUS
    BMI done
    INC isPal
.done
    RTS
}

\ For use while the NMI is off
.WaitForVBlank
{
    BIT PPU_STATUS
.wait
    BIT PPU_STATUS
    BPL wait
    RTS
}

.WaitForFrame
{
    LDA frameCount
.wait
    CMP frameCount
    BEQ wait
    RTS
}

\ Sends the sprite table, and sets up the top of the screen.
.Nmi
    PHA
    LDA #0
    STA OAM_ADDR
    LDA #HI(spriteY)
    STA OAM_DMA

    BIT PPU_STATUS
    LDA scrollX
    STA PPU_SCROLL
    LDA #0
    STA PPU_SCROLL
    LDA #NMI_ON OR TILES_IN_TABLE_1
    STA PPU_CTRL
    LDA #SHOW_EVERYTHING
    STA PPU_MASK
    INC frameCount
    PLA
.IgnoreInterrupt
    RTI

\ NTSC sits out one frame in six, to go at the same speed as PAL.
\ Out: Z is clear if this frame has a tick
.IsTickDue
{
    LDA isPal
    BNE done
    DEC ticksUntilRest
    BPL counted
    LDA #5
    STA ticksUntilRest
.counted
    LDA ticksUntilRest
.done
    RTS
}

.ReadPad
{
    LDA buttonsHeld
    EOR #&FF
    STA buttonsPressed

    LDA #1
    STA JOYPAD
    STA buttonsHeld             \ This bit falls out after eight buttons
    LSR A
    STA JOYPAD
.loop
    LDA JOYPAD
    AND #%11                    \ A Famicom's plug-in pad is on bit 1
    CMP #1
    ROL buttonsHeld
    BCC loop

    LDA buttonsHeld
    AND buttonsPressed
    STA buttonsPressed
    RTS
}
