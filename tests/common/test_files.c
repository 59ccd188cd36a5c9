#include "common/files.h"

#include "common/limits.h"

#include <criterion/criterion.h>
#include <sys/stat.h>
#include <unistd.h>

static char *folder;

static void enter_folder() {
    folder = g_dir_make_tmp("querent-XXXXXX", nullptr);
    cr_assert(folder && chdir(folder) == 0);
}

static void remove_folder() {
    unlink("file");
    unlink("link");
    rmdir(folder);
    g_free(folder);
}

TestSuite(files, .init = enter_folder, .fini = remove_folder);

static void save(const char *path, const char *text, int mode) {
    cr_assert(file_write(path, text, strlen(text), mode, &(Error){}));
}

static mode_t mode_of(const char *path) {
    struct stat status;
    cr_assert_eq(stat(path, &status), 0);
    return status.st_mode & 0777;
}

static void expect_unreadable(const char *path, ErrorCode code, const char *cause) {
    Error error = {};
    cr_expect(!file_read_json(path, &error) && error.code == code && strstr(error.message, cause), "%s",
              error.message);
}

Test(files, a_byte_order_mark_and_crlf_change_nothing) {
    save("file", "\xEF\xBB\xBF{\r\n\"a\": 1\r\n}\r\n", 0666);
    g_autoptr(cJSON) json = file_read_json("file", &(Error){});
    cr_assert_eq(json_member(json, "a")->valueint, 1);
}

Test(files, a_common_slip_in_json_is_named) {
    const char *const cases[][2] = {
        {" \n", "the file is empty"},
        {"```json\n{}\n```", "remove the ``` lines"},
        {"// it's a plan\n{}", "no comments"},
        {"{'n': 1}", "double quotes"},
        {"{“n”: 1}", "double quotes"},
        {"{\"url\": \"a\\\"//b#'\",\r\n}", "no comma before a closing bracket"},
        {"{\"fresh\": True}", "true, false and null"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        save("file", cases[i][0], 0666);
        expect_unreadable("file", ERROR_BAD_INPUT, cases[i][1]);
    }
}

Test(files, a_failure_names_the_file_and_the_cause) {
    expect_unreadable("file", ERROR_BAD_INPUT, "file: No such file");
    expect_unreadable(".", ERROR_BAD_INPUT, "Is a directory");
    save("file", "{\n\"\xE9\"}", 0666);
    expect_unreadable("file", ERROR_BAD_INPUT, "file: line 2 is not UTF-8");
    save("file", "[\n1,]", 0666);
    expect_unreadable("file", ERROR_BAD_INPUT, "file: invalid JSON at line 2");
    cr_assert_eq(truncate("file", LIMIT_FILE_BYTES + 1), 0);
    expect_unreadable("file", ERROR_TOO_LARGE, "at most");
    Error error;
    cr_expect(!file_write("absent/file", "", 0, 0666, &error) &&
                  g_str_has_prefix(error.message, "absent/file: ") && strstr(error.message, "No such"),
              "%s", error.message);
}

Test(files, a_secret_is_private_even_over_a_public_file_or_through_a_link) {
    umask(022);
    save("file", "public", 0666);
    cr_expect_eq(mode_of("file"), 0644);
    save("file", "secret", 0600);
    cr_expect_eq(mode_of("file"), 0600);
    save("file", "public", 0666);
    cr_expect_eq(mode_of("file"), 0600);

    cr_assert(unlink("file") == 0 && symlink("file", "link") == 0);
    save("link", "secret", 0600);
    cr_expect_eq(mode_of("file"), 0600);
    cr_assert_eq(chmod("file", 0644), 0);
    save("link", "new", 0600);
    g_autoptr(GString) text = file_read_text("file", &(Error){});
    cr_expect(g_file_test("link", G_FILE_TEST_IS_SYMLINK) && mode_of("file") == 0600);
    cr_expect_str_eq(text->str, "new");
}

Test(files, an_extension_is_of_the_last_name_in_any_case) {
    cr_expect(file_has_extension("a.b/c.CSV", ".csv"));
    cr_expect_not(file_has_extension("a.csv/c", ".csv"));
}
