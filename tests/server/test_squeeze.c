#include "common/random.h"
#include "server/contest/squeeze.h"

#include <criterion/criterion.h>

static size_t round_trip(const GString *line) {
    g_autoptr(GString) squeezed = g_string_new(nullptr), again = g_string_new(nullptr);
    squeeze((Line){line->str, line->len}, squeezed);
    g_autoptr(GBytes) bytes = g_bytes_new(squeezed->str, squeezed->len);
    unsqueeze(bytes, again);
    cr_assert(g_string_equal(line, again), "%s", line->str);
    cr_assert(squeezed->len <= line->len);
    return squeezed->len;
}

static void add_string(GString *line, const char *letters, size_t length, Random *random) {
    for (size_t i = 0; i < length; i++)
        g_string_append_c(line, letters[random_below(random, (uint32_t)strlen(letters))]);
}

Test(squeeze, any_line_comes_back_as_it_was) {
    static const char *const alphabets[] = {"01", "0123456789abcdef", "0123456789abcdefAF", "\"",
                                            "\",\x01\x10\x11\xC3 g/:`"};
    Random random;
    random_init(&random, "squeeze", "test", 0);
    for (int trial = 0; trial < 3000; trial++) {
        g_autoptr(GString) line = g_string_new(nullptr);
        for (uint32_t parts = random_below(&random, 8); parts > 0; parts--) {
            uint32_t length = random_below(&random, 1U << random_below(&random, 14));
            add_string(line, alphabets[random_below(&random, G_N_ELEMENTS(alphabets))], length, &random);
            add_string(line, "\"", random_bit(&random), &random);
        }
        round_trip(line);
    }
}

Test(squeeze, batches_shrink_to_little_more_than_their_bits) {
    Random random;
    random_init(&random, "squeeze", "test", 1);
    g_autoptr(GString) packed = g_string_new("{\"packed\":\""), plain = g_string_new("{\"xs\":[\"");
    for (int i = 0; i < 1000; i++) {
        add_string(packed, "0123456789abcdef", 16, &random);
        add_string(plain, "01", 64, &random);
        g_string_append(plain, "\",\"");
    }
    cr_assert(round_trip(g_string_append(packed, "\"}")) < 8100);
    cr_assert(round_trip(plain) < 13100);
}

Test(squeeze, a_piece_that_is_cut_short_is_read_no_further) {
    for (size_t length = 0; length < 5; length++) {
        g_autoptr(GBytes) bytes = g_bytes_new("a\0\xFF\x12", length);
        g_autoptr(GString) line = g_string_new(nullptr);
        unsqueeze(bytes, line);
        cr_assert_str_eq(line->str, length == 0 ? "" : length < 4 ? "a" : "a12");
    }
}
