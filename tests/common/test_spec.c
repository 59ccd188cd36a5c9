#include "common/spec.h"

#include <criterion/criterion.h>
#include <string.h>

static bool read_spec(const char *text, uint32_t *n, double *p, Error *error) {
    Spec spec;
    return spec_parse(&spec, text, error) && spec_fits_usage(&spec, "n=N[,prob=0.5]", error) &&
           spec_required(&spec, "n", 1, 100, n, error) && spec_optional_real(&spec, "prob", 0, 1, p, error);
}

Test(spec, spaces_and_a_last_comma_do_not_matter) {
    uint32_t n = 0;
    double p = 0.5;
    cr_assert(read_spec("g:n=7", &n, &p, &(Error){}) && n == 7 && p == 0.5);
    cr_assert(read_spec(" g : prob = 0.25 , n = 100, ", &n, &p, &(Error){}) && n == 100 && p == 0.25);
}

Test(spec, a_bad_one_is_refused_with_the_cause) {
    g_autofree char *long_text = g_strnfill(LIMIT_SPEC_BYTES + 1, 'g');
    const struct {
        const char *text, *cause;
        ErrorCode code;
    } cases[] = {
        {"g", "needs n=", ERROR_BAD_INPUT},
        {"g:n", "key=value", ERROR_BAD_INPUT},
        {"g:=1", "key=value", ERROR_BAD_INPUT},
        {"g:n=1,n=2", "twice", ERROR_BAD_INPUT},
        {"g:n=1,rob=0", "no parameter \"rob\"", ERROR_BAD_INPUT},
        {"g:n=0", "from 1 to 100", ERROR_BAD_INPUT},
        {"g:n=-1", "from 1 to 100", ERROR_BAD_INPUT},
        {"g:n=1.5", "from 1 to 100", ERROR_BAD_INPUT},
        {"g:n=4294967297", "from 1 to 100", ERROR_TOO_LARGE},
        {"g:n=1,prob=nan", "from 0 to 1", ERROR_BAD_INPUT},
        {"g:n=1,prob=", "from 0 to 1", ERROR_BAD_INPUT},
        {"g:a=1,b=1,c=1,d=1,e=1,f=1,g=1,h=1,i=1", "too many", ERROR_BAD_INPUT},
        {long_text, "256 bytes", ERROR_TOO_LARGE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Error error = {};
        cr_expect_not(read_spec(cases[i].text, &(uint32_t){}, &(double){}, &error));
        cr_expect(error.code == cases[i].code && strstr(error.message, cases[i].cause), "%s: %s",
                  cases[i].text, error.message);
    }
}
