// A 65C02, for running what a program has assembled. It keeps no time and has no interrupts.
#pragma once

#include "program/isa.h"

enum {
    FLAG_CARRY = 0x01,
    FLAG_ZERO = 0x02,
    FLAG_INTERRUPT = 0x04,
    FLAG_DECIMAL = 0x08,
    FLAG_PUSHED = 0x30, // set in every copy on the stack
    FLAG_OVERFLOW = 0x40,
    FLAG_NEGATIVE = 0x80,
};

typedef struct {
    uint8_t a, x, y, s, flags;
    uint16_t pc;
    Cpu cpu; // a 6502 lacks some instructions, and differs in decimal flags and JMP (&xxFF)
    const Opcodes *opcodes;
    uint8_t (*read)(void *context, uint16_t address);
    void (*write)(void *context, uint16_t address, uint8_t byte);
    void *context;
} Processor;

typedef enum { EXECUTED, STOPPED_AT_BREAK, STOPPED_AT_UNDEFINED } Execution;

// Runs one instruction. At a BRK or an undefined opcode, `pc` stays on it.
Execution processor_step(Processor *p);
// JSR and RTS, for the machine around the processor.
void processor_call(Processor *p, uint16_t address);
void processor_return(Processor *p);
