// BBC BASIC II's keywords.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { TOKEN_LINE_NUMBER = 0x8D, TOKEN_ASSIGNMENT_OFFSET = 0x40 };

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
