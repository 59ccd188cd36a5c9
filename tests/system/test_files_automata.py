"""DOT and JFLAP files, read and written through `querent convert`."""

import json
import xml.etree.ElementTree as xml

import pytest
from harness import learn, need, querent, run

# Words of a's and b's that end in b, and the same automaton with no way back from state 1.
ENDS_IN_B = {"alphabet": ["a", "b"], "start": 0, "accept": [1], "delta": [[0, 1], [0, 1]]}
ONE_B_LAST = {"alphabet": ["a", "b"], "start": 0, "accept": [1], "delta": [[0, 1], [2, 2], [2, 2]]}
EDGES = "p -> p [label=a]; p -> q [label=b]; q -> p [label=a]; q -> q [label=b];"
MARKED = "q [shape=doublecircle]; __start0 [shape=none]; __start0 -> p;"


def saved(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


def read(path):
    querent("convert", path, path.parent / "read.json")
    target = json.loads((path.parent / "read.json").read_text())
    assert (target.pop("version"), target.pop("class")) == (1, "dfa")
    return target


def refusal(path):
    message = querent("convert", path, path.parent / "read.json", status=2).stderr
    assert path.name in message and not (path.parent / "read.json").exists()
    return message


def digraph(body):
    return f"digraph {{\n{body}\n}}\n"


def one_edge(label, attributes=""):
    return digraph(f'{attributes} {MARKED} p -> q [label="{label}"];')


@pytest.mark.parametrize(
    "text",
    [
        digraph(f'{EDGES} {MARKED} __start0 [label=""];'),
        digraph(f'node [shape=doublecircle]; q; node [shape=circle]; "" [shape=none]; "" -> p; {EDGES}'),
        digraph(f"node [shape=point]; i; node [shape=circle]; q [peripheries=2]; i -> p; {EDGES}"),
        digraph(
            f"node [shape=doublecircle]; q; x [style=invis]; p [shape=circle]; x -> p [label=start]; {EDGES}"
        ),
        digraph(f"Start -> p; q [shape=doubleoctagon]; {EDGES}"),
        digraph(f"q [is_final=True, is_start=False]; p [is_final=False, is_start=True]; {EDGES}"),
        digraph(f"{{ node [shape=point]; I F }} I -> p; q -> F; {EDGES}"),
        digraph(f"i [shape=none]; p -> i [dir=back]; q [shape=doublecircle]; {EDGES}"),
        digraph(f"{MARKED} {{p q}} -> p [label=a]; {{p q}} -> q [label=<b>]; q -> p [style=invis];"),
        digraph(f"{MARKED} subgraph cluster {{ {EDGES} }} {EDGES} lost -> q [label=a];"),
        digraph(f'{MARKED} p:n -> p:s [label=" a "]; p -> q -> q [xlabel="&#98;"]; q -> p [label="a\\n"];'),
        "/* a note */\n# 1\n" + digraph(EDGES + MARKED).replace("digraph", "DiGraph G") + "// the end",
        "\ufeff" + digraph(EDGES + MARKED).replace(";", ";\n").replace("\n", "\r\n"),
    ],
)
def test_dot_dialects(tmp_path, text):
    assert read(saved(tmp_path, "f.DOT", text)) == ENDS_IN_B


def test_a_partial_automaton_gets_a_sink(tmp_path):
    text = digraph(f"{MARKED} p -> q [label=b]; p -> p [label=a];")
    assert read(saved(tmp_path, "f.gv", text)) == ONE_B_LAST


def test_a_strict_graph_loses_no_transition(tmp_path):
    text = "strict " + digraph(f"{MARKED} p -> q [label=a]; p -> q [label=b];")
    assert read(saved(tmp_path, "f.dot", text))["delta"] == [[1, 1], [2, 2], [2, 2]]


@pytest.mark.parametrize("states", ["", "p [label=p];", "s0 [label=0, shape=circle];"])
def test_a_plain_drawing_may_accept_nothing(tmp_path, states):
    text = digraph(f"{states} __start0 -> p; {EDGES}")
    assert read(saved(tmp_path, "f.dot", text)) == {**ENDS_IN_B, "accept": [], "delta": [[0, 0]]}


@pytest.mark.parametrize(
    ("label", "symbols"),
    [
        ("b,a", ["a", "b"]),
        ("a,\\nb\\lc\\l", ["a", "b", "c"]),
        ("a|b", ["a", "b"]),
        ("open | close", ["close", "open"]),
        ("SYN(V,V,0), ACK(V,V,0)", ["ACK(V,V,0)", "SYN(V,V,0)"]),
        ("(, )", ["(", ")"]),
        ("(, if", ["(", "if"]),
        (",", [","]),
        ("/", ["/"]),
        ('\\", \\\\, &lt;', ['"', "<", "\\"]),
        ("insert coin,\u00a0é", ["insert coin", "é"]),
        ("a-z, 0", ["0", "a-z"]),
    ],
)
def test_labels(tmp_path, label, symbols):
    assert read(saved(tmp_path, "f.dot", one_edge(label)))["alphabet"] == symbols


def test_a_slash_may_be_one_symbol_among_others(tmp_path):
    text = digraph(f'{MARKED} {EDGES} p -> q [label="* , / , km/h"];')
    assert read(saved(tmp_path, "f.dot", text))["alphabet"] == ["*", "/", "a", "b", "km/h"]


def test_verbatim_labels(tmp_path):
    assert read(saved(tmp_path, "f.dot", one_edge("a/b, c", "symbols=verbatim;")))["alphabet"] == ["a/b, c"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            digraph(f"{EDGES} {MARKED} p -> q [label=a];"),
            'p -> q: on "a", p also goes to p, so this is an NFA',
        ),
        (digraph(f"{EDGES} {MARKED} __start0 -> q;"), "p and q are both start states"),
        (digraph(f"{EDGES} {MARKED} p -> q;"), "p -> q: this transition has no symbol"),
        (one_edge("ε"), "empty word"),
        (one_edge("a, &lambda;"), "empty word"),
        (one_edge("\\lambda"), "empty word"),
        (one_edge("Σ"), "list the symbols"),
        (one_edge("a-z, e"), "looks like a range"),
        (one_edge("a,,b"), "empty item"),
        (one_edge("coin / beep"), 'p -> q: "coin / beep" is an input with an output, so this is a Mealy'),
        (digraph(f"{MARKED} p -> q [label=<a<br/>b>];"), "HTML"),
        (digraph(f'p [shape=record, label="p|0"]; __start0 -> p; {EDGES}'), "Moore"),
        (digraph(f'p [shape=record, label="{{ p | beep }}"]; {MARKED} {EDGES}'), "Moore"),
        (
            digraph(f'p [label="off", shape=circle]; q [label="on"]; __start0 -> p; {EDGES}'),
            'p is labelled "off"',
        ),
        (digraph(f'{MARKED} {EDGES} q -> p [label="( / push"];'), '"( / push" is an input with an output'),
        (digraph(f"{MARKED} p -> q [label=a, dir=both];"), "dir=both"),
        (digraph(f"q [shape=doublecircle]; {EDGES}"), "no start state"),
        (digraph(f"q [color=green]; __start0 -> p; {EDGES}"), "q has only color=green"),
        (digraph(f"__start0 -> p; {EDGES} node [shape=doublecircle]; q;"), "first named after it"),
        (digraph(MARKED), "no transitions"),
        (digraph("querent_version=2;"), "querent_version is 2"),
        (digraph(f"{MARKED}\np -> 1a [label=a];"), "line 3"),
        (digraph(f'{MARKED}\np -> q [label="a];'), "line 3"),
        (digraph(EDGES + MARKED) * 2, "more than one graph"),
        ("graph { p -- q }", "undirected"),
        ("", "no graph"),
        (one_edge("a" * 257), "at most 256 bytes"),
        (one_edge(",\\n".join(map(str, range(4097)))), "at most 4096 symbols"),
    ],
    ids=lambda value: value[-30:],
)
def test_dot_refusals(tmp_path, text, cause):
    assert cause in refusal(saved(tmp_path, "f.dot", text))


def test_a_short_file_cannot_take_all_memory(tmp_path):
    nodes = " ".join(f"s{i}" for i in range(20000))
    attributes = " ".join(f"a{i}=1" for i in range(5000))
    assert "at most 512 MiB" in refusal(saved(tmp_path, "f.dot", digraph(f"node [{attributes}]; {nodes}")))


def jflap(transitions, kind="fa", initial="<initial/>", wrapper="automaton"):
    states = f'<state id="7" name="q"><x>1.0</x><final/></state>\n<state id="3" name="p">{initial}</state>\n'
    body = states + "".join(
        f"<transition><from>{tail}</from><to>{head}</to><read>{read}</read></transition>\n"
        for tail, head, read in transitions
    )
    body = f"<{wrapper}>{body}</{wrapper}>" if wrapper else body
    return f'<?xml version="1.0" encoding="UTF-8"?><structure><type>{kind}</type>\n{body}</structure>'


def jflap8(transitions, kind="fsa"):
    def state(number):
        return f"<name>q{number}</name>&#13;\n<id>{number}</id>"

    def states(role, *numbers):
        return (
            f'<structure type="{role}">{"".join(f"<state>{state(n)}</state>" for n in numbers)}</structure>'
        )

    arrows = "".join(
        f"<fsa_trans><input>{read}</input><from>{state(tail)}</from><to>{state(head)}</to></fsa_trans>"
        for tail, head, read in transitions
    )
    return (
        f'<structure type="editor_panel"><structure type="transition_graph"><structure type="{kind}">'
        f'{states("final_states", 7)}<structure type="transition_set">{arrows}</structure>'
        f"{states('state_set', 7, 3)}{states('start_state', 3)}</structure>"
        "<state_point_map><state_point><state>3</state></state_point></state_point_map>"
        "</structure></structure>"
    )


ARROWS = [(7, 7, "b"), (7, 3, "a"), (3, 3, "a"), (3, 7, "b")]


@pytest.mark.parametrize(
    "text",
    [
        jflap(ARROWS),
        jflap(ARROWS, wrapper=None),
        jflap8(ARROWS),
        "\ufeff" + jflap(ARROWS).replace("\n", "\r\n"),
    ],
    ids=["7", "6", "8", "windows"],
)
def test_jflap_versions(tmp_path, text):
    assert read(saved(tmp_path, "f.JFF", text)) == ENDS_IN_B


@pytest.mark.parametrize(
    ("label", "symbols"),
    [("b, a", ["a", "b"]), ("[0-2]", ["0", "1", "2"]), ("&lt;", ["<"]), ("coin,push", ["coin", "push"])],
)
def test_jflap_labels(tmp_path, label, symbols):
    assert read(saved(tmp_path, "f.jflap", jflap([(3, 7, label)])))["alphabet"] == symbols


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (jflap([*ARROWS, (3, 7, "a")]), 'line 8: p -> q: on "a", p also goes to p, so this is an NFA'),
        (jflap([(3, 7, "")]), "line 4: p -> q: this transition has no symbol"),
        (jflap8([(3, 7, "λ")]), "empty word"),
        (jflap([*ARROWS, (3, 3, "ab")]), "one symbol or several steps"),
        (jflap([(3, 9, "a")]), 'line 4: there is no state with the id "9"'),
        (jflap([(3, 7, "a</read><read>b")]), "second value"),
        (jflap(ARROWS).replace('id="7"', 'id="3"'), "two states have the id 3"),
        (jflap(ARROWS, initial=""), "no start state"),
        (jflap(ARROWS, kind="mealy"), "Mealy machine"),
        (jflap8(ARROWS, kind="pda"), "pushdown"),
        (jflap(ARROWS)[:-20], "line 8: this is not XML"),
        ("<svg/>", "not a JFLAP automaton"),
        ('<!DOCTYPE structure [<!ENTITY a "b">]><structure/>', "DOCTYPE"),
        ("<a>" * 33, "at most 32 deep"),
    ],
    ids=lambda value: value[-30:],
)
def test_jflap_refusals(tmp_path, text, cause):
    assert cause in refusal(saved(tmp_path, "f.jff", text))


AWKWARD = [
    "z",
    "a,b",
    "in/out",
    '"',
    "\\",
    "\\n",
    " x ",
    "ε",
    "&amp;",
    "{a}",
    "<b>",
    "a]",
    "->",
    "*/",
    "node",
    "label=a",
]
BEYOND_AALPY = ['say "a"', "two\nlines", "\x01", "__start0 -> s1"]


def written(folder, name, alphabet):
    """Its states are not minimal, and its alphabet is not sorted."""
    delta = [[(state + symbol) % 3 for symbol in range(len(alphabet))] for state in range(4)]
    target = {"alphabet": alphabet, "start": 1, "accept": [2], "delta": delta}
    querent("convert", saved(folder, "f.json", json.dumps({"class": "dfa", **target})), folder / name)
    return target


def test_our_dot_comes_back_unchanged(tmp_path):
    assert written(tmp_path, "f.dot", AWKWARD + BEYOND_AALPY) == read(tmp_path / "f.dot")


def drawn_texts(svg):
    return {text.text.replace("\u00a0", " ").strip() for text in xml.fromstring(svg).iterfind(".//{*}text")}


def test_graphviz_draws_each_symbol_as_it_is(tmp_path):
    written(tmp_path, "f.dot", AWKWARD)
    done = run(need("dot"), "-Tsvg", tmp_path / "f.dot")
    assert not done.stderr
    assert drawn_texts(done.stdout) >= {symbol.strip() for symbol in AWKWARD}


def test_aalpy_loads_our_dot(tmp_path):
    files = pytest.importorskip("aalpy.utils.FileHandler")
    target = written(tmp_path, "f.dot", AWKWARD + BEYOND_AALPY)
    dfa = files.load_automaton_from_file(tmp_path / "f.dot", "dfa")
    assert list(dfa.initial_state.transitions)[: len(AWKWARD)] == AWKWARD
    assert [[dfa.states.index(to) for to in state.transitions.values()] for state in dfa.states] == target[
        "delta"
    ]
    assert [state.is_accepting for state in dfa.states] == [False, False, True, False]
    assert dfa.initial_state is dfa.states[1]


def test_svg(tmp_path):
    need("dot")
    written(tmp_path, "f.svg", AWKWARD + BEYOND_AALPY)
    assert drawn_texts((tmp_path / "f.svg").read_text()) >= {"s3", "<b>", "&amp;", "\u2401"}
    querent("generate", "dfa/random:n=400", "--seed", 1, "--out", tmp_path / "tangled.svg")
    assert drawn_texts((tmp_path / "tangled.svg").read_text()) >= {f"s{state}" for state in range(400)}
    done = querent("generate", "dfa/random:n=5000", "--seed", 1, "--out", tmp_path / "big.svg", status=2)
    assert "a drawing has at most" in done.stderr


def test_svg_without_graphviz_is_refused_before_learning(tmp_path):
    done = querent("learn", "dfa/random:n=5", "--out", tmp_path / "f.svg", env={"PATH": tmp_path}, status=2)
    assert "install graphviz" in done.stderr and not done.stdout


def test_a_server_hosts_every_format(tmp_path, serve):
    saved(tmp_path, "drawn.dot", digraph(EDGES + MARKED))
    saved(tmp_path, "also.gv", digraph(MARKED + EDGES))
    saved(tmp_path, "homework.jff", jflap(ARROWS))
    server = serve("--targets", tmp_path)
    for name in ("drawn", "also", "homework"):
        assert learn(name, "--server", server.address)["hypothesis"]["delta"] == ENDS_IN_B["delta"]


def test_a_copy_is_as_private_as_its_original(tmp_path):
    original = saved(tmp_path, "f.jff", jflap(ARROWS))
    original.chmod(0o600)
    querent("convert", original, tmp_path / "f.dot")
    assert (tmp_path / "f.dot").stat().st_mode & 0o777 == 0o600
