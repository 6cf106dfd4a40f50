// BBC BASIC II's keywords.
#pragma once

#include "base/text.h"

// clang-format off
enum {
    TOKEN_AND = 0x80, TOKEN_DIV, TOKEN_EOR, TOKEN_MOD, TOKEN_OR, TOKEN_ERROR, TOKEN_LINE, TOKEN_OFF,
    TOKEN_STEP, TOKEN_SPC, TOKEN_TAB, TOKEN_ELSE, TOKEN_THEN, TOKEN_LINE_NUMBER, TOKEN_OPENIN,
    TOKEN_PTR, TOKEN_PAGE, TOKEN_TIME, TOKEN_LOMEM, TOKEN_HIMEM, TOKEN_ABS, TOKEN_ACS, TOKEN_ADVAL,
    TOKEN_ASC, TOKEN_ASN, TOKEN_ATN, TOKEN_BGET, TOKEN_COS, TOKEN_COUNT, TOKEN_DEG, TOKEN_ERL,
    TOKEN_ERR, TOKEN_EVAL, TOKEN_EXP, TOKEN_EXT, TOKEN_FALSE, TOKEN_FN, TOKEN_GET, TOKEN_INKEY,
    TOKEN_INSTR, TOKEN_INT, TOKEN_LEN, TOKEN_LN, TOKEN_LOG, TOKEN_NOT, TOKEN_OPENUP, TOKEN_OPENOUT,
    TOKEN_PI, TOKEN_POINT, TOKEN_POS, TOKEN_RAD, TOKEN_RND, TOKEN_SGN, TOKEN_SIN, TOKEN_SQR,
    TOKEN_TAN, TOKEN_TO, TOKEN_TRUE, TOKEN_USR, TOKEN_VAL, TOKEN_VPOS, TOKEN_CHR, TOKEN_GET_STRING,
    TOKEN_INKEY_STRING, TOKEN_LEFT, TOKEN_MID, TOKEN_RIGHT, TOKEN_STR, TOKEN_STRING, TOKEN_EOF,
    TOKEN_AUTO, TOKEN_DELETE, TOKEN_LOAD, TOKEN_LIST, TOKEN_NEW, TOKEN_OLD, TOKEN_RENUMBER,
    TOKEN_SAVE, TOKEN_UNUSED, TOKEN_SET_PTR, TOKEN_SET_PAGE, TOKEN_SET_TIME, TOKEN_SET_LOMEM,
    TOKEN_SET_HIMEM, TOKEN_SOUND, TOKEN_BPUT, TOKEN_CALL, TOKEN_CHAIN, TOKEN_CLEAR, TOKEN_CLOSE,
    TOKEN_CLG, TOKEN_CLS, TOKEN_DATA, TOKEN_DEF, TOKEN_DIM, TOKEN_DRAW, TOKEN_END, TOKEN_ENDPROC,
    TOKEN_ENVELOPE, TOKEN_FOR, TOKEN_GOSUB, TOKEN_GOTO, TOKEN_GCOL, TOKEN_IF, TOKEN_INPUT,
    TOKEN_LET, TOKEN_LOCAL, TOKEN_MODE, TOKEN_MOVE, TOKEN_NEXT, TOKEN_ON, TOKEN_VDU, TOKEN_PLOT,
    TOKEN_PRINT, TOKEN_PROC, TOKEN_READ, TOKEN_REM, TOKEN_REPEAT, TOKEN_REPORT, TOKEN_RESTORE,
    TOKEN_RETURN, TOKEN_RUN, TOKEN_STOP, TOKEN_COLOUR, TOKEN_TRACE, TOKEN_UNTIL, TOKEN_WIDTH,
    TOKEN_OSCLI,
};
// clang-format on

enum { TOKEN_ASSIGNMENT_OFFSET = TOKEN_SET_PTR - TOKEN_PTR };

// A line is a carriage return, its number (high byte first), its length with this header, and its
// text. A number with its top bit set ends the program.
enum { LINE_HEADER = 4, LONGEST_LINE = 255, HIGHEST_LINE_NUMBER = 32767, END_OF_PROGRAM = 0x80 };

static inline unsigned line_number_at(const uint8_t *line)
{
    return (unsigned)line[1] << 8 | line[2];
}

// The number in the three bytes that follow TOKEN_LINE_NUMBER.
static inline unsigned line_reference_at(const uint8_t *bytes)
{
    return (unsigned)(bytes[2] ^ (bytes[0] << 4 & 0xC0)) << 8 |
           (unsigned)(bytes[1] ^ (bytes[0] << 2 & 0xC0));
}

// The backtick is the BBC Micro's pound sign.
static inline bool is_basic_name_character(int c)
{
    return is_word_character(c) || c == '`';
}

// What a keyword does to the tokeniser.
enum {
    KEYWORD_WHOLE_WORD = 1,      // not a keyword if more of a name follows
    KEYWORD_PSEUDO_VARIABLE = 2, // has another token where it starts a statement
    KEYWORD_MID_STATEMENT = 4,
    KEYWORD_STARTS_STATEMENT = 8,
    KEYWORD_NAME_FOLLOWS = 16,
    KEYWORD_LINE_NUMBERS_FOLLOW = 32,
    KEYWORD_TEXT_FOLLOWS = 64, // to the end of the line
};

typedef struct {
    const char *spelling;
    uint8_t token;
    uint8_t flags;
} Keyword;

// In the order that decides what an abbreviation means.
extern const Keyword basic_keywords[];
extern const size_t basic_keyword_count;

// Null for a byte that stands for no keyword.
const char *token_spelling(uint8_t token);
