import json
import shlex
import sqlite3
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import bare, run_annoport
from toy_language import parallel

import annoport
from annoport.runtime import Progress, Runtime
from annoport.segmentation import split_text
from annoport.translation.engines import Engine, Reply, endpoint, open_engine, translate_segments

KEY = "sk-test-0123456789"


class Notes(Progress, list):
    def note(self, message):
        self.append(message)


def translated(lines, engine, cache=None, notes=None):
    engine = open_engine(engine) if isinstance(engine, str) else engine
    corpus, runtime = split_text(annoport.Text(lines)), Runtime(1)
    runtime.progress = Progress() if notes is None else notes
    return [reply.text for reply in translate_segments(corpus, engine, cache, runtime)]


def python(code):
    return "command:" + shlex.join([sys.executable, "-X", "utf8", "-c", f"import sys; {code}"])


class Upper(Engine):
    name, identity, batch_size = "upper", ("upper",), 2

    def __init__(self, fails_on=None):
        self.seen, self.fails_on = [], fails_on

    def translate(self, requests, runtime):
        if self.fails_on in requests:
            raise KeyboardInterrupt
        self.seen += requests
        return [Reply("" if request == "hard" else request.upper()) for request in requests]


def test_a_command_gets_text_only_as_lines_of_input(tmp_path):
    lines = [f"$(touch {tmp_path}/x); ñ", "", "12.", "two\u2028lines\there"]
    found = translated(lines, python("[print(line.strip(), end='\\r\\n') for line in sys.stdin]"))
    assert found == [lines[0], "", "", "two lines here"] and not list(tmp_path.iterdir())


def test_what_a_terminal_program_adds_is_dropped():
    engine = python(r"print('\ufeff\x1b[32mone\x1b[0m\ntwo\0\n\n')")
    assert translated(["unu", "du"], engine) == ["one", "two"]


@pytest.mark.parametrize(
    ("engine", "message"),
    [
        (python("print('one')"), "gave 1 lines for 2"),
        (python("pass"), "gave 0 lines for 2"),
        (python("print('a\\nb\\nc')"), "gave 3 lines for 2"),
        (python("print('\\n ')"), "segment 1 with an empty reply"),
        (f"command:TOKEN={KEY} cat", "export NAME=VALUE"),
        (python("sys.exit('no such pair')"), "status 1: 'no such pair'"),
        (python("sys.stdout.buffer.write(b'\\xff\\n\\xff\\n')"), "not UTF-8"),
        ("command:no-such-translator", "cannot be run"),
        ("command:cat | cat", "without a shell"),
        ("command:cat 'open", "check its quotes"),
        ("apertium eo-en", "name the engine as"),
        ("openai:model", "MODEL@URL"),
        ("openai:model@http://127.0.0.1:port/v1", "MODEL@URL"),
        (f"openai:model@http://me:{KEY}@127.0.0.1/v1", "set ANNOPORT_API_KEY instead"),
    ],
)
def test_faulty_engines_are_named(engine, message):
    with pytest.raises(annoport.AnnoportError, match=message) as error:
        translated(["unu", "du"], engine)
    assert KEY not in str(error.value)


def test_a_stopped_run_resumes_and_repeats_are_sent_once(tmp_path):
    lines, cache = ["a", "b", "a", "c", "d", "e"], tmp_path / "new" / "cache"
    with pytest.raises(KeyboardInterrupt):
        translated(lines, Upper(fails_on="e"), cache)
    assert translated(lines, second := Upper(), cache) == ["A", "B", "A", "C", "D", "E"] and second.seen == ["e"]
    assert translated(lines, python("[print('other') for _ in sys.stdin]"), cache) == ["other"] * 6


def test_a_rare_failure_is_reported_and_tried_again(tmp_path):
    lines, notes = ["hard", *(f"line {number}" for number in range(60))], Notes()
    assert translated(lines, Upper(), tmp_path / "cache", notes)[:2] == ["", "LINE 0"]
    assert "first on segment 1 with an empty reply" in notes[0]
    translated(lines, second := Upper(), tmp_path / "cache")
    assert second.seen == ["hard"]


def test_a_file_that_is_no_cache_is_left_alone(tmp_path):
    (tmp_path / "text").write_text("my notes\n" * 100)
    other = sqlite3.connect(tmp_path / "other")
    other.execute("CREATE TABLE mine (x)")
    other.close()
    for file in (tmp_path / "text", tmp_path / "other"):
        before = file.read_bytes()
        with pytest.raises(annoport.InputError, match="cannot hold translations"):
            translated(["a"], Upper(), file)
        assert file.read_bytes() == before


def completion(text, finish_reason="stop"):
    return 200, {}, {"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}


@pytest.fixture
def server(monkeypatch):
    """Answers as its `script` says, and after that in capitals."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            served.requests.append((self.path, self.headers["Authorization"], body))
            answer = served.script.pop(0) if served.script else completion(body["messages"][-1]["content"].upper())
            if answer is not None:  # None drops the connection.
                self.send_response(answer[0])
                for header in answer[1].items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(answer[2]).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.script, served.requests, served.waits = [], [], []
        served.engine = f"openai:small@http://127.0.0.1:{served.server_port}/v1/"
        monkeypatch.setenv("ANNOPORT_API_KEY", KEY + "\n")
        monkeypatch.setattr(endpoint, "_sleep", lambda seconds, _: served.waits.append(seconds))
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


def test_an_endpoint_keeps_order_and_the_key_stays_off_the_disk(server, tmp_path):
    lines = [f"line {number}" for number in range(20)]
    assert translated(lines, open_engine(server.engine, "Wolof"), tmp_path / "cache") == list(map(str.upper, lines))
    path, authorization, body = server.requests[0]
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "small")
    assert "from Wolof" in body["messages"][0]["content"]
    assert KEY.encode() not in (tmp_path / "cache").read_bytes()


def test_the_key_for_openai_goes_to_no_other_server(server, monkeypatch):
    monkeypatch.delenv("ANNOPORT_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    translated(["a"], server.engine)
    assert server.requests[0][1] is None


def test_passing_faults_are_retried(server):
    server.script += [(429, {"Retry-After": "7"}, {}), (503, {}, "busy"), None, (408, {}, {})]
    server.script += [(400, {}, {"error": {"param": "temperature"}}), completion("<think>\nhm\n</think>\nfine")]
    assert translated(["a"], server.engine) == ["fine"]
    assert server.waits[0] == 7 and server.waits[1] < server.waits[2] < server.waits[3]
    assert "temperature" in server.requests[0][2] and "temperature" not in server.requests[-1][2]


@pytest.mark.parametrize(
    ("answer", "requests", "message"),
    [
        ((401, {}, {"error": {"message": f"Bad key {KEY}"}}), 1, "401 'Bad key .*set ANNOPORT_API_KEY"),
        ((429, {}, {"error": {"code": "insufficient_quota", "message": "No quota"}}), 1, "No quota"),
        ((429, {"Retry-After": "3600"}, {}), 1, "a wait of 3,600 seconds"),
        ((429, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, {}), 1, "asks for a wait"),
        ((307, {"Location": "/elsewhere"}, {}), 1, "redirects are not followed"),
        ((302, {"Location": "/elsewhere"}, {}), 1, "redirects are not followed"),
        ((500, {}, {"error": "down"}), 8, "500 'down'"),
        ((200, {}, "<html>"), 1, "no chat completion"),
        (completion(None), 1, "an empty reply"),
        (completion("Here it is:\n\nHello"), 1, "several lines"),
        (completion("Hel", "length"), 1, "cut off"),
    ],
)
def test_lasting_faults_end_the_run(server, answer, requests, message):
    server.script += [answer] * 10
    with pytest.raises(annoport.InputError, match=message) as error:
        translated(["a"], server.engine)
    assert len(server.requests) == requests and KEY not in str(error.value)


ENGLISH, TOY = parallel(200)


def test_transfer_with_a_command(tmp_path):
    table = {toy.text: english.text for toy, english in zip(TOY, ENGLISH, strict=True)}
    (tmp_path / "table.json").write_text(json.dumps(table))
    engine = python("import json; t = json.load(open('table.json')); [print(t[line.strip()]) for line in sys.stdin]")
    text = "".join(sentence.text + "\n" for sentence in TOY) + "\n"
    run = run_annoport(
        *("transfer", "-", "--format", "txt", "--translate-with", engine, "--layers", "upos", "-o", "out"),
        cwd=tmp_path,
        stdin=text,
    )
    assert run.returncode == 0, run.stderr
    found = annoport.read(tmp_path / "out" / "corpus.conllu")
    assert (found.upos.isin("NOUN") == TOY.upos.isin("NOUN")).mean() > 0.85
    assert (tmp_path / "out" / "translations.sqlite").exists()


def test_an_engine_that_writes_no_english_is_refused():
    with pytest.raises(annoport.InputError, match="other than English"):
        annoport.transfer(bare(TOY), translate_with=Upper())


def test_our_own_model_gives_its_links(tmp_path):
    english, toy = ([sentence.text for sentence in side] for side in (ENGLISH, TOY))
    annoport.mt.train(toy, english, tmp_path / "mt.annoport")
    engine, corpus = open_engine(f"mt:{tmp_path}/mt.annoport"), split_text(annoport.Text([f"{toy[0]} {toy[1]}"] * 2))
    reply = translate_segments(corpus, engine, None, Runtime(1))[0]
    made = [word for sentence in reply.sentences for word in sentence]
    assert (len(made) - 1, corpus.word_count // 2 - 1) in reply.links
    for _ in ("fresh", "cached"):
        result = annoport.transfer(
            [*toy, ""], [[*english, ""]], translate_with=engine, cache=tmp_path / "cache", layers=["upos"]
        )
        assert [source.name for source in result.sources] == ["source_1", "machine"]
        assert (result.corpus.upos.isin("NOUN") == TOY.upos.isin("NOUN")).mean() > 0.85
