#include "server/web/pages.h"

static const unsigned char board_js[] = {
#embed "pages/board.js"
};
static const unsigned char chart_js[] = {
#embed "pages/chart.js"
};
static const unsigned char index_html[] = {
#embed "pages/index.html"
};
static const unsigned char join_html[] = {
#embed "pages/join.html"
};
static const unsigned char join_js[] = {
#embed "pages/join.js"
};
static const unsigned char live_js[] = {
#embed "pages/live.js"
};
static const unsigned char style_css[] = {
#embed "pages/style.css"
};

#define PAGE(path, type, bytes) {path, "text/" type "; charset=utf-8", bytes, sizeof(bytes)}

const Page pages[] = {
    PAGE("/", "html", index_html),
    PAGE("/index.html", "html", index_html),
    PAGE("/join", "html", join_html),
    PAGE("/join.html", "html", join_html),
    PAGE("/board.js", "javascript", board_js),
    PAGE("/chart.js", "javascript", chart_js),
    PAGE("/join.js", "javascript", join_js),
    PAGE("/live.js", "javascript", live_js),
    PAGE("/style.css", "css", style_css),
    {},
};
