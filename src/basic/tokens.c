#include "basic/tokens.h"

enum {
    WORD = KEYWORD_WHOLE_WORD,
    PSEUDO = KEYWORD_PSEUDO_VARIABLE,
    MID = KEYWORD_MID_STATEMENT,
    START = KEYWORD_STARTS_STATEMENT,
    NAME = KEYWORD_NAME_FOLLOWS,
    LINES = KEYWORD_LINE_NUMBERS_FOLLOW,
    TEXT = KEYWORD_TEXT_FOLLOWS,
};

// clang-format off
const Keyword basic_keywords[] = {
    {"AND", 0x80, 0}, {"ABS", 0x94, 0}, {"ACS", 0x95, 0}, {"ADVAL", 0x96, 0}, {"ASC", 0x97, 0},
    {"ASN", 0x98, 0}, {"ATN", 0x99, 0}, {"AUTO", 0xC6, LINES}, {"BGET", 0x9A, WORD},
    {"BPUT", 0xD5, WORD | MID}, {"COLOUR", 0xFB, MID}, {"CALL", 0xD6, MID}, {"CHAIN", 0xD7, MID},
    {"CHR$", 0xBD, 0}, {"CLEAR", 0xD8, WORD}, {"CLOSE", 0xD9, WORD | MID}, {"CLG", 0xDA, WORD},
    {"CLS", 0xDB, WORD}, {"COS", 0x9B, 0}, {"COUNT", 0x9C, WORD}, {"DATA", 0xDC, TEXT},
    {"DEG", 0x9D, 0}, {"DEF", 0xDD, 0}, {"DELETE", 0xC7, LINES}, {"DIV", 0x81, 0},
    {"DIM", 0xDE, MID}, {"DRAW", 0xDF, MID}, {"ENDPROC", 0xE1, WORD}, {"END", 0xE0, WORD},
    {"ENVELOPE", 0xE2, MID}, {"ELSE", 0x8B, LINES | START}, {"EVAL", 0xA0, 0}, {"ERL", 0x9E, WORD},
    {"ERROR", 0x85, START}, {"EOF", 0xC5, WORD}, {"EOR", 0x82, 0}, {"ERR", 0x9F, WORD},
    {"EXP", 0xA1, 0}, {"EXT", 0xA2, WORD}, {"FOR", 0xE3, MID}, {"FALSE", 0xA3, WORD},
    {"FN", 0xA4, NAME}, {"GOTO", 0xE5, LINES | MID}, {"GET$", 0xBE, 0}, {"GET", 0xA5, 0},
    {"GOSUB", 0xE4, LINES | MID}, {"GCOL", 0xE6, MID}, {"HIMEM", 0x93, WORD | MID | PSEUDO},
    {"INPUT", 0xE8, MID}, {"IF", 0xE7, MID}, {"INKEY$", 0xBF, 0}, {"INKEY", 0xA6, 0},
    {"INT", 0xA8, 0}, {"INSTR(", 0xA7, 0}, {"LIST", 0xC9, LINES}, {"LINE", 0x86, 0},
    {"LOAD", 0xC8, MID}, {"LOMEM", 0x92, WORD | MID | PSEUDO}, {"LOCAL", 0xEA, MID},
    {"LEFT$(", 0xC0, 0}, {"LEN", 0xA9, 0}, {"LET", 0xE9, START}, {"LOG", 0xAB, 0}, {"LN", 0xAA, 0},
    {"MID$(", 0xC1, 0}, {"MODE", 0xEB, MID}, {"MOD", 0x83, 0}, {"MOVE", 0xEC, MID},
    {"NEXT", 0xED, MID}, {"NEW", 0xCA, WORD}, {"NOT", 0xAC, 0}, {"OLD", 0xCB, WORD},
    {"ON", 0xEE, MID}, {"OFF", 0x87, 0}, {"OR", 0x84, 0}, {"OPENIN", 0x8E, 0}, {"OPENOUT", 0xAE, 0},
    {"OPENUP", 0xAD, 0}, {"OSCLI", 0xFF, MID}, {"PRINT", 0xF1, MID},
    {"PAGE", 0x90, WORD | MID | PSEUDO}, {"PTR", 0x8F, WORD | MID | PSEUDO}, {"PI", 0xAF, WORD},
    {"PLOT", 0xF0, MID}, {"POINT(", 0xB0, 0}, {"PROC", 0xF2, NAME | MID}, {"POS", 0xB1, WORD},
    {"RETURN", 0xF8, WORD}, {"REPEAT", 0xF5, 0}, {"REPORT", 0xF6, WORD}, {"READ", 0xF3, MID},
    {"REM", 0xF4, TEXT}, {"RUN", 0xF9, WORD}, {"RAD", 0xB2, 0}, {"RESTORE", 0xF7, LINES | MID},
    {"RIGHT$(", 0xC2, 0}, {"RND", 0xB3, WORD}, {"RENUMBER", 0xCC, LINES}, {"STEP", 0x88, 0},
    {"SAVE", 0xCD, MID}, {"SGN", 0xB4, 0}, {"SIN", 0xB5, 0}, {"SQR", 0xB6, 0}, {"SPC", 0x89, 0},
    {"STR$", 0xC3, 0}, {"STRING$(", 0xC4, 0}, {"SOUND", 0xD4, MID}, {"STOP", 0xFA, WORD},
    {"TAN", 0xB7, 0}, {"THEN", 0x8C, LINES | START}, {"TO", 0xB8, 0}, {"TAB(", 0x8A, 0},
    {"TRACE", 0xFC, LINES | MID}, {"TIME", 0x91, WORD | MID | PSEUDO}, {"TRUE", 0xB9, WORD},
    {"UNTIL", 0xFD, MID}, {"USR", 0xBA, 0}, {"VDU", 0xEF, MID}, {"VAL", 0xBB, 0},
    {"VPOS", 0xBC, WORD}, {"WIDTH", 0xFE, MID},
};
// clang-format on

const size_t basic_keyword_count = COUNT(basic_keywords);

const char *token_spelling(uint8_t token)
{
    if (token >= TOKEN_SET_PTR && token <= TOKEN_SET_HIMEM)
        token -= TOKEN_ASSIGNMENT_OFFSET;
    for (size_t i = 0; i < basic_keyword_count; i++)
        if (basic_keywords[i].token == token)
            return basic_keywords[i].spelling;
    return NULL;
}
