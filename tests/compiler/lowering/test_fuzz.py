"""Random programs give the same results compiled as in CPython. FUZZ_SEEDS asks for more."""

import os
from random import Random

import pytest
from compiler.lowering.harness import Compiled, Failure, differences

from statespace.compiler.lowering.emitter import OVERFLOW

# Each capital letter is an expression of one type; V is of any type, and C a condition.
GRAMMAR = {
    "I": "I + I; I - I; I * I; I // I; I % I; I & I; I ^ I; I >> 1; -I; abs(I); len(Q); T[I]; L[I]"
    "; sum(Q); min(I, I); max(T, default=I); T.count(I); S.find(S); int(C); D.get(I, I); D[I]"
    "; sum(I for x in Q if C); (I or I); (I + C); helper(I); next((x for x in T if C), I)",
    "C": "I < I; I == I; V == V; V != V; I in Q; T < T; S <= S; S in S; F <= F; not V; (C and C)"
    "; (C or C); any(C for x in Q); V is None; isinstance(V, tuple); I <= I < I; V in (V, V)",
    "T": "T + T; T[I:]; T[:I]; T[::-1]; (I, I); (I,); (); tuple(L); tuple(sorted(F)); (*T, I)"
    "; tuple(I for x in T); tuple(D); divmod(I, I); max(T, T); tuple(x - y for x, y in zip(T, L))",
    "L": "list(T); [I, I]; []; L + L; L[I:I]; sorted(Q); [I for x in L if C]; list(range(I % 5))"
    "; sorted(T, key=lambda x: I); list(D.values()); [I] * (I % 3); list(reversed(L))",
    "S": "S + S; S[I:]; S[I]; str(I); '{}-{}'.format(I, S); S.replace('a', S); S.upper()"
    "; 'ab'; ''; 'a'; S.join(str(x) for x in T)",
    "F": "F | F; F & F; F - F; F ^ F; frozenset(Q); frozenset({I, I}); frozenset(I for x in F)",
    "D": "{I: I}; {}; {x: I for x in T}; dict(zip(T, L)); D | D; dict(enumerate(T))",
    "Q": "T; L; F; D; range(I % 4)",
    "V": "I; C; T; S; F; None; (V, V); L; v",
}
NAMES = {"I": "a b x 0 1 2 -3 200", "T": "t u", "L": "l m", "S": "s", "F": "f", "D": "d", "V": "v"}
NAMES |= {"C": "True a v", "Q": "t l f"}
SIMPLE = (
    "a = I; b += I; a, b = I, I; t = T; u = T; l = L; m = l; s = S; f = F; d = D; v = V; v = V"
    "; l.append(I); l[I] = I; m += T; l.sort(); a = l.pop(); d[I] = I; d.pop(I, None); f |= F"
    "; a, *m = T; l[I:I] = T; return V"
)
COMPOUND = [
    "if C:",
    "if C:",
    "for x in T:",
    "for x, b in enumerate(L[:5]):",
    "for x in pairs(T):",
    "try:",
]
HEAD = """
def program(a, b, t, u, s, f):
    l, m, d, v, x = list(u), [a], dict(zip(t, u)), None, 1
    def helper(x):
        return x + a
    def pairs(items):
        for item in items[:4]:
            yield item
            if item > b:
                yield a
"""


def expanded(random, template, depth):
    def expression(kind):
        if depth <= 0 or random.random() < 0.25:
            return random.choice(NAMES[kind].split())
        if kind not in "VQ" and random.random() < 0.1:
            return f"({expanded(random, f'{kind} if C else {kind}', depth - 1)})"
        return f"({expanded(random, random.choice(GRAMMAR[kind].split('; ')), depth - 1)})"

    return "".join(expression(c) if c in GRAMMAR else c for c in template)


def block(random, indent, looping=False):
    lines = []
    for _ in range(random.randint(2, 5) if indent == 1 else random.randint(1, 2)):
        if indent < 3 and random.random() < 0.4:
            head = random.choice(COMPOUND)
            lines += ["    " * indent + expanded(random, head, 2)]
            lines += block(random, indent + 1, looping or head.startswith("for"))
            if head == "try:" or random.random() < 0.3:
                caught = "except (LookupError, ValueError, ZeroDivisionError):"
                lines += ["    " * indent + (caught if head == "try:" else "else:")]
                lines += block(random, indent + 1, looping)
        else:
            options = SIMPLE.split("; ") + ["break", "continue"] * looping
            lines += ["    " * indent + expanded(random, random.choice(options), 2)]
    return lines


def program(random):
    text = HEAD + "\n".join([*block(random, 1), "    return a, b, t, u, l, m, s, f, d, v"])
    exec(text, scope := {})
    scope["program"].__doc__ = text
    return scope["program"]


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", 2))))
def test_random_programs(seed):
    random = Random(seed)

    def numbers():
        return tuple(random.randint(-2, 6) for _ in range(random.randint(0, 6)))

    cases = [
        (
            random.randint(-3, 6),
            random.randint(-3, 6),
            numbers(),
            numbers(),
            text,
            frozenset(numbers()),
        )
        for text in ["", "a", "ab", "banana", "a long string"] * 6
    ]
    programs = [program(random) for _ in range(5)]
    compiled = Compiled(programs, cases, known=seed % 2 == 0, universe=range(seed % 3 * 40 - 38, 4))
    assert not (found := differences(compiled, may_give_up=[OVERFLOW])), "\n".join(found)
    assert sum(not isinstance(got, Failure) for *_, got in compiled.outcomes()) > 25
