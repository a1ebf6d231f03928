/* Prints every answer for every row of rows.h as eight hex digits, on a Cortex-M0 or an AVR.
   On the Cortex-M0, the stack that the prediction took comes before each row's answers. */
#include "model.h"

#ifdef __AVR__
#include <avr/interrupt.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
#define IN_FLASH PROGMEM
#define READ(byte) pgm_read_byte(byte)

static void put_char(char c) {
    UCSR0B = _BV(TXEN0);
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = c;
}

/* simavr ends when the processor sleeps with interrupts off. */
static void stop(void) {
    cli();
    sleep_mode();
}
#else
#define IN_FLASH
#define READ(byte) (*(byte))

static void ask_host(int request, const void *argument) {
    register int r0 __asm__("r0") = request;
    register const void *r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void put_char(char c) {
    ask_host(0x03, &c);
}

static void stop(void) {
    ask_host(0x18, (const void *)0x20026);
}

int main(void);
__attribute__((section(".vectors"), used)) static const struct {
    uint32_t stack;
    int (*reset)(void), (*nmi)(void);
    void (*fault)(void);
} vectors = {0x20004000, main, 0, stop};
#endif

#include "rows.h"

static void put(const void *result) {
    for (int byte = 3; byte >= 0; byte--) {
        for (int shift = 4; shift >= 0; shift -= 4) {
            const int digit = ((const uint8_t *)result)[byte] >> shift & 15;
            put_char((char)(digit + (digit < 10 ? '0' : 'a' - 10)));
        }
    }
    put_char('\n');
}

__attribute__((noinline)) PREDICTION predict(const INPUT *row) {
    return m0_predict_row(row);
}

int main(void) {
    for (const uint8_t *next = rows; next != rows + sizeof rows;) {
        INPUT row[M0_FEATURE_COUNT];
        OUTPUT out[M0_CLASS_COUNT + M0_SCORE_COUNT];
        for (size_t i = 0; i < sizeof row; i++) {
            ((uint8_t *)row)[i] = READ(next++);
        }
#ifndef __AVR__
        volatile uint32_t *top, *lowest;
        __asm__ volatile("mov %0, sp" : "=r"(top));
        for (lowest = top; lowest > top - 1024;) *--lowest = 0xdeadbeef;
#endif
        const PREDICTION prediction = predict(row);
#ifndef __AVR__
        while (lowest < top && *lowest == 0xdeadbeef) lowest++;
        const uint32_t stack = 4 * (uint32_t)(top - lowest);
        put(&stack);
#endif
        put(&prediction);
#if M0_CLASS_COUNT
        m0_proba_row(row, out);
#endif
        m0_margin_row(row, out + M0_CLASS_COUNT);
        for (size_t i = 0; i < sizeof out / sizeof *out; i++) {
            put(&out[i]);
        }
    }
    stop();
    return 0;
}
