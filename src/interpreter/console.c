// The screen and keyboard. The screen is plain text: control codes and their parameters are
// dropped.
#include "interpreter/machine.h"

#include <string.h>

enum { MOST_PRINTED = 32 << 20, CONTROL_CODES = 32 };

void check_printed_size(Machine *m)
{
    if (m->result->printed.size > MOST_PRINTED)
        raise_error(m, ERROR_FATAL, "the program has printed over %d MiB", MOST_PRINTED >> 20);
}

void write_character(Machine *m, uint8_t c)
{
    static const uint8_t parameters[CONTROL_CODES] = {
        [1] = 1,  [17] = 1, [18] = 2, [19] = 5, [22] = 1, [23] = 9,
        [24] = 8, [25] = 5, [28] = 4, [29] = 4, [31] = 2,
    };
    m->steps++;
    if (m->vdu_parameters)
        m->vdu_parameters--;
    else if (c < CONTROL_CODES && c != '\n')
        m->vdu_parameters = parameters[c];
    else
        buffer_byte(&m->result->printed, c <= '~' ? c : ' ');
    check_printed_size(m);
}

void print_new_line(Machine *m)
{
    write_character(m, '\n');
    write_character(m, '\r');
    m->count = 0;
}

void print_text(Machine *m, Slice text)
{
    for (size_t i = 0; i < text.size; i++) {
        write_character(m, slice_bytes(text)[i]);
        m->count = text.data[i] == '\r' ? 0 : (uint8_t)(m->count + 1);
    }
}

static void print_spaces(Machine *m, int count)
{
    while (count-- > 0)
        print_text(m, SLICE(" "));
}

// What follows "TAB(".
static void print_tab(Machine *m)
{
    uint8_t column = (uint8_t)evaluate_integer(m);
    if (take(m, ',')) {
        evaluate_integer(m);
        const Buffer *printed = &m->result->printed;
        if (printed->size && printed->data[printed->size - 1] != '\n')
            write_character(m, '\n');
    } else {
        if (m->count > column)
            print_new_line(m);
        print_spaces(m, column - m->count);
    }
    expect_bracket(m);
}

// What PRINT and INPUT share. False if the next item is something else.
static bool print_layout(Machine *m)
{
    if (take(m, '\''))
        print_new_line(m);
    else if (take(m, TOKEN_TAB))
        print_tab(m);
    else if (take(m, TOKEN_SPC))
        print_spaces(m, (uint8_t)evaluate_integer_factor(m));
    else
        return false;
    return true;
}

static uint8_t field_width(const Machine *m)
{
    return (uint8_t)memory_get(m, resident_address('@'), 1);
}

static void print_value(Machine *m, uint8_t width, bool hex)
{
    Value value;
    evaluate_any(m, &value);
    if (value.type != TYPE_STRING) {
        number_to_text(m, &value, hex, memory_get(m, resident_address('@'), 4));
        print_spaces(m, width - value.length);
    }
    print_text(m, text_of(&value));
}

void do_print(Machine *m)
{
    if (next(m) == '#') {
        do_print_to_file(m);
        return;
    }
    uint8_t width = field_width(m);
    bool hex = false;
    bool ends_line = true;
    while (!at_statement_end(m)) {
        ends_line = next(m) != ';';
        if (take(m, ';')) {
            width = 0;
            hex = false;
        } else if (take(m, ',')) {
            width = field_width(m);
            hex = false;
            print_spaces(m, width ? (width - m->count % width) % width : 0);
        } else if (take(m, '~')) {
            hex = true;
        } else if (!print_layout(m)) {
            print_value(m, width, hex);
        }
    }
    if (ends_line)
        print_new_line(m);
}

void do_vdu(Machine *m)
{
    while (!at_statement_end(m)) {
        uint32_t value = (uint32_t)evaluate_integer(m);
        write_character(m, (uint8_t)value);
        if (take(m, ';'))
            write_character(m, (uint8_t)(value >> 8));
        else if (take(m, '|'))
            m->vdu_parameters = 0;
        else
            take(m, ',');
    }
}

static Slice read_line(Machine *m)
{
    const Strings *inputs = &m->options->inputs;
    return slice_of(m->inputs_taken < inputs->count ? inputs->items[m->inputs_taken++] : "");
}

uint8_t read_key(Machine *m)
{
    Slice line = read_line(m);
    return line.size ? slice_bytes(line)[0] : '\r';
}

// A line that has been typed, with the items that are still to be used.
typedef struct {
    uint8_t text[LONGEST_STRING + 2];
    const uint8_t *rest; // null if there are none
} Answer;

static void read_answer(Machine *m, Answer *answer)
{
    Slice line = slice_part(read_line(m), 0, LONGEST_STRING);
    print_text(m, line);
    print_new_line(m);
    memcpy(answer->text, line.data, line.size);
    answer->text[line.size] = '\r';
    answer->rest = answer->text;
}

static void take_answer(Machine *m, Answer *answer, bool whole_line, Value *value)
{
    const uint8_t *resume = m->cursor;
    m->cursor = answer->rest;
    if (whole_line) {
        skip_line(m);
        set_text(m, value, (Slice){(const char *)answer->rest, (size_t)(m->cursor - answer->rest)});
    } else {
        take_item(m, value);
    }
    answer->rest = take(m, ',') ? m->cursor : NULL;
    m->cursor = resume;
}

void do_input(Machine *m)
{
    if (next(m) == '#') {
        do_input_from_file(m);
        return;
    }
    bool whole_line = take(m, TOKEN_LINE);
    bool prompted = false; // a prompt takes the place of the question mark
    Answer answer = {0};
    for (Value value; !at_statement_end(m);) {
        if (take(m, ',') || take(m, ';')) {
            prompted = false;
        } else if (next(m) == '"' || print_layout(m)) {
            if (next(m) == '"') {
                take_item(m, &value);
                print_text(m, text_of(&value));
            }
            prompted = true;
            answer.rest = NULL;
        } else {
            Place place = take_target(m);
            if (!answer.rest) {
                print_text(m, prompted ? SLICE("") : SLICE("?"));
                read_answer(m, &answer);
            }
            take_answer(m, &answer, whole_line, &value);
            if (!holds_text(place))
                text_to_number(m, &value);
            assign(m, place, &value);
            prompted = false;
        }
    }
}
