"""Random Python functions. Each has the common constructs, and many of those of one theme."""

import re
from textwrap import indent
from typing import NamedTuple

# A capital letter stands for an expression of one type: an int, a condition, a tuple, a list, a
# string, a frozenset, a dict, any sequence (Q), a generator, an object (P) or any value (V).
# X is a simple statement, and H the head of a compound one, in which B is a block.
COMMON = {
    "I": "I + I; I - I; I * I; I // I; I % I; I & I; I ^ I; I >> 1; -I; abs(I); len(Q); T[I]; L[I]"
    "; sum(Q); min(I, I); max(T, default=I); T.count(I); S.find(S); int(C); D.get(I, I); D[I]"
    "; sum(I for x in Q if C); (I or I); (I + C); helper(I); next((x for x in T if C), I)",
    "C": "I < I; I == I; V == V; V != V; I in Q; T < T; S <= S; S in S; F <= F; not V; (C and C)"
    "; (C or C); any(C for x in Q); V is None; isinstance(V, tuple); I <= I < I; V in (V, V)"
    "; not not V",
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
    "X": "a = I; b += I; a, b = I, I; t = T; u = T; l = L; m = l; s = S; f = F; d = D; v = V"
    "; l.append(I); l[I] = I; m += T; l.sort(); a = l.pop(); d[I] = I; d.pop(I, None); f |= F"
    "; a, *m = T; l[I:I] = T; if C: return V",
    "H": "if C: B; if C: B else: B; for x in T: B; for x, b in enumerate(L): B else: B"
    "; for x in pairs(T): B; try: B except (LookupError, ValueError, ZeroDivisionError): B",
}
NAMES = {"I": "a b x 0 1 2 -3 200", "C": "True a v", "T": "t u", "L": "l m", "S": "s", "F": "f"}
NAMES |= {"D": "d", "Q": "t l f", "V": "v", "G": "pairs(t) iter(u)", "P": "p q"}

THEMES = {
    "exceptions": {
        "I": "positive(I); guarded(I)",
        "X": "if C: raise ValueError(f'{a}'); if C: raise KeyError(I); assert C, S; if C: return I"
        "; if C: s = f'{a}:{s}' NEXT raise IndexError(s)",
        "H": "try: B finally: B; try: B except Exception: B else: B finally: B"
        "; try: B except LookupError: B except (ValueError, AssertionError): B"
        "; try: TRY except ValueError: B",
    },
    "text": {
        "S": "f'{a}'; f'{s}{b:3}|'; f'{a:+03d}{s:>4}'; f'{s!r}'; f'{s:^{b % 7}}'; f'{a:x}{b:b}'"
        "; f'{a < b}'; '%d %s' % (I, S); S.strip(S); S.center(I % 9, '.'); S.zfill(I % 5)",
        "X": "s = S; s += S; v = S.split('a'); v = S.partition('a'); a = len(S)",
    },
    "while": {
        "H": "while C: B; while C: B else: B; while l: B; while (x := I) < I: B; while True: B",
        "X": "a -= 1; l = l[1:]; if C: break; if C: continue",
    },
    "generators": {
        "G": "pairs(T); (I for x in L if C); chained(G, G); (x + a for x in G); iter(L); logged(T)"
        "; map(helper, G); filter(None, G); islice(G, I % 4); closing(T)"
        "; (x for x, _ in zip(G, G))",
        "I": "next(G, I); next(g, I); sum(G); next(kept[-1], I)",
        "C": "any(C for x in G); I in G",
        "T": "tuple(G); tuple(g)",
        "X": "g = G; kept.append(G); a = next(g, I); l += g; v = [list(y) for y in kept]"
        "; v = [list(y) for _, y in list(groupby(T))]; v = [(x, *y) for x, y in groupby(T)]",
        "H": "for x in G: B; for x in g: B; for x in G: ONCE",
    },
    "dict order": {
        "D": "dict(reversed(D.items())); {**D, I: I}; dict.fromkeys(T, I); D.copy()",
        "I": "next(iter(D), I); d.popitem()[0]; max(d, key=d.get, default=I); d.setdefault(I, I)",
        "X": "d[a] = d.pop(a, I); d.update(D); d |= D; if a in d: del d[a]; v = list(D.items())"
        "; v = Counter(T).most_common(2); v = list(reversed(D))",
        "H": "for x in list(d): B; for x, b in D.copy().items(): B",
    },
    "set order": {
        "I": "next(iter(F), I); max(F, key=lambda x: x % 2, default=I); set(F).pop(); min(F)"
        "; sum(F)",
        "T": "tuple(F); tuple(sorted(F, key=abs)); tuple(dict.fromkeys(F))",
        "X": "a, *m = F; s = ''.join(map(str, F)); f = frozenset(x + 1 for x in F)",
        "H": "for x in F: B; for x in F: ONCE",
    },
    "mutation in a loop": {
        "X": "l.append(I); l.insert(I, I); if l: l.pop(); del l[:1]; l.reverse(); l.clear()"
        "; d[x] = I; d.pop(x, None); d[x + 1] = d.pop(x, I); w.add(I); w.discard(x)"
        "; line.append(x); if line: line.popleft()",
        "H": "for x in l: B; for x in reversed(l): B; for x, b in enumerate(l): B; for x in d: B"
        "; for x in d.values(): B; for x, b in d.items(): B; for x in line: B"
        "; for x, b in zip(l, m): B; for _ in w: B",
    },
    "classes": {
        "P": "Point(I, I); Pair(I, I); Far(I, I); P.moved(I); P + P"
        "; max(P, P, key=lambda p: p.size)",
        "I": "P.x; P.y; P.size; box.count; box.bump(I); len(box); box[I]; {P: I}.get(P, I)",
        "C": "P == P; P in (P, P); isinstance(P, Point); bool(box); I in box; type(P) is type(P)",
        "V": "P; Side(I % 2)",
        "X": "p = P; q = P; v = P; box.count += I; box = Box(L); other = box; other.bump(I)",
        "H": "for x in box: B",
    },
}

LIBRARY = """
from collections import Counter, deque
from dataclasses import dataclass, replace
from enum import Enum
from itertools import groupby, islice
from typing import NamedTuple

class Side(Enum):
    LEFT, RIGHT = 0, 1

@dataclass(frozen=True)
class Point:
    x: int
    y: int
    size = property(lambda self: abs(self.x) + abs(self.y))
    def moved(self, step):
        return replace(self, x=self.x + step)
    def __add__(self, other):
        return type(self)(self.x + other.x, self.y + other.y)

class Far(Point):
    def moved(self, step):
        return super().moved(2 * step)

class Pair(NamedTuple):
    x: int
    y: int
    size = property(lambda self: self.x * self.y)
    def moved(self, step):
        return self._replace(y=step)
    def __add__(self, other):
        return Pair(other.y, self.x)

class Box:
    def __init__(self, items):
        self.items, self.count = items, 0
    def bump(self, step):
        self.count += step
        return self.count
    def __len__(self):
        return len(self.items)
    def __getitem__(self, at):
        return self.items[at]
    def __iter__(self):
        yield from self.items

def positive(x):
    if x < 0:
        raise ValueError(f"{x} is negative")
    return x

def guarded(x):
    try:
        return 6 // x
    except ZeroDivisionError:
        return -1
    finally:
        if x > 4:
            return x

def chained(one, other):
    yield from one
    yield from other
"""
START = """
v, x, passes = None, 1, 0
def helper(x):
    return x + a
def pairs(items):
    for item in items[:4]:
        yield item
        if item > b:
            yield a
"""
# A program has those of these that it names, since each takes time to compile.
VARIABLES = {
    "l": "l = list(u)",
    "m": "m = [a]",
    "d": "d = {0: a, 2: len(t), -3: 1}",
    "log": "log = []",
    "g": "g = iter(t)",
    "kept": "kept = [iter(u)]",
    "logged": """def logged(items):
    for item in items:
        log.append(item)
        yield item""",
    "closing": """def closing(items):
    try:
        yield from items
    finally:
        log.append(-1)""",
    "w": "w = set(f)",
    "line": "line = deque(t)",
    "p": "p = Point(a, b)",
    "q": "q = Pair(b, a)",
    "box": "box = Box(l)",
    "other": "other = box",
}
RESULTS = {name: name for name in ("l", "m", "d", "log", "w", "line", "p", "q")}
RESULTS |= {"box": "box.count"}
MOST_PASSES = 8  # of all loops together, so that each ends, and before anything grows huge


class Writer(NamedTuple):
    random: object
    theme: str

    def form(self, kind):
        own = THEMES[self.theme].get(kind)
        is_own = own and (
            kind not in COMMON or self.random.random() < (0.6 if kind in "XH" else 0.3)
        )
        return self.random.choice((own if is_own else COMMON[kind]).split("; "))

    def filled(self, form, depth):
        return re.sub(r"\b[ICTLSFDQVGP]\b", lambda kind: self.expression(kind[0], depth), form)

    def expression(self, kind, depth):
        if depth <= 0 or self.random.random() < 0.25:
            return self.random.choice(NAMES[kind].split())
        is_choice = kind not in "VQ" and self.random.random() < 0.1
        form = f"{kind} if C else {kind}" if is_choice else self.form(kind)
        return f"({self.filled(form, depth - 1)})"

    def statement(self, depth, in_loop):
        if depth == 0 or self.random.random() > 0.4:
            form = self.random.choice([self.form("X")] * 9 + ["break", "continue"] * in_loop)
            is_stray = not in_loop and form.endswith(("break", "continue"))
            return "pass\n" if is_stray else self.filled(form, 2).replace(" NEXT", ";") + "\n"
        text = ""
        for head, body in re.findall(r" ?(.+?:) (B|ONCE|TRY)\b", self.form("H")):
            is_loop = head.startswith(("for", "while"))
            block = self.block(depth - 1, in_loop or is_loop, self.random.randint(1, 2))
            if is_loop:
                block = f"if (passes := passes + 1) > {MOST_PASSES}: break\n{block}"
            if body == "ONCE":
                block += "break\n"
            if body == "TRY":
                block = f"try:\n{indent(block, '    ')}except LookupError:\n    b += 1\n    raise\n"
            text += f"{self.filled(head, 2)}\n{indent(block, '    ')}"
        return text

    def block(self, depth, in_loop, length):
        return "".join(self.statement(depth, in_loop) for _ in range(length))


def function_of(text):
    """The function that a text defines. Its docstring is the text, for a report."""
    exec(text, scope := dict(SCOPE))
    scope["program"].__doc__ = text
    return scope["program"]


def random_program(random, theme):
    """A function of two ints, two tuples, a string and a frozenset."""
    body = Writer(random, theme).block(2, False, random.randint(3, 5))
    results = "a, b, t, u, s, f, v, passes"
    for name, definition in reversed(VARIABLES.items()):
        if re.search(rf"\b{name}\b", body):
            definition = random.choice([definition] * 3 + ["d = dict(zip(t, u))"] * (name == "d"))
            body = f"{definition}\n{body}"
            results += f", {RESULTS[name]}" if name in RESULTS else ""
    body = f"{START}{body}return {results}\n"
    return function_of(f"def program(a, b, t, u, s, f):{indent(body, '    ')}")


exec(LIBRARY, SCOPE := {"__name__": __name__})
