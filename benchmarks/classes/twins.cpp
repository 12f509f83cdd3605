// The games of this folder at their default sizes, each packed into one word by hand.
// `twins GAME DEPTH` prints the size of each layer, found with one hash set on one thread.
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

using Word = uint64_t;
using Words = std::vector<Word>;

// Linear probing, at most two thirds full. No state has all its bits set.
class HashSet {
    static constexpr Word EMPTY = ~Word{0};
    int bits = 16;
    size_t size = 0;
    Words slots = Words(1 << 16, EMPTY);

    size_t home(Word key) const {
        constexpr Word GOLDEN = 0x9E3779B97F4A7C15;
        key *= GOLDEN;
        return (key ^ key >> 32) * GOLDEN >> (64 - bits);
    }

public:
    void prefetch(Word key) const { __builtin_prefetch(&slots[home(key)]); }

    bool insert(Word key) {
        for (size_t at = home(key); slots[at] != key; at = (at + 1) & (slots.size() - 1)) {
            if (slots[at] == EMPTY) {
                slots[at] = key;
                size++;
                return true;
            }
        }
        return false;
    }

    void reserve(size_t more) {
        if (3 * (size + more) < 2 * slots.size()) return;
        Words old = std::move(slots);
        slots.assign(size_t{1} << ++bits, EMPTY);
        size = 0;
        for (Word key : old)
            if (key != EMPTY) insert(key);
    }
};

// Children are looked up in batches, so that their slots are on their way into the cache together.
template <Word start, void expand(Word, Words&)> void print_layers(int depth) {
    HashSet reached;
    Words layer{start}, batch;
    reached.insert(start);
    for (; !layer.empty(); depth--) {
        std::printf("%zu\n", layer.size());
        if (depth == 0) return;
        Words next;
        for (size_t at = 0; at < layer.size(); batch.clear()) {
            while (at < layer.size() && batch.size() < 128) {
                size_t first = batch.size();
                expand(layer[at++], batch);
                while (first < batch.size()) reached.prefetch(batch[first++]);
            }
            reached.reserve(batch.size());
            for (Word child : batch)
                if (reached.insert(child)) next.push_back(child);
        }
        layer = std::move(next);
    }
}

constexpr Word lowest(Word bits) { return bits & -bits; }

// Four bits for each of twelve cells, or pancakes.
constexpr Word IN_ORDER = 0xBA9876543210, NIBBLES = 0x111111111111;

void slide(Word board, Words& children) {
    int gap = std::countr_zero(~(board | board >> 1 | board >> 2 | board >> 3) & NIBBLES) / 4;
    auto from = [&](int cell) {
        Word tile = board >> 4 * cell & 15;
        children.push_back(board - (tile << 4 * cell) + (tile << 4 * gap));
    };
    if (gap / 4 > 0) from(gap - 4);
    if (gap / 4 < 2) from(gap + 4);
    if (gap % 4 > 0) from(gap - 1);
    if (gap % 4 < 3) from(gap + 1);
}

void flip(Word stack, Words& children) {
    Word top = stack & 15;
    for (int shift = 4; shift < 48; shift += 4) {
        top = top << 4 | (stack >> shift & 15);
        children.push_back((stack & ~Word{15} << shift) | top);
    }
}

// A byte for each row.
constexpr Word HOLES = 0x1C1C7F7F7F1C1C, CENTRE = Word{1} << 27;

void jump(Word pegs, Words& children) {
    for (int step : {1, 8}) {
        Word jumped = pegs & HOLES << step & HOLES >> step & (pegs << step ^ pegs >> step);
        for (; jumped; jumped &= jumped - 1) {
            Word middle = lowest(jumped);
            children.push_back(pegs ^ (middle << step | middle | middle >> step));
        }
    }
}

// A byte for each heap.
void take(Word heaps, Words& children) {
    for (Word one = 1; one >> 48 == 0; one <<= 8)
        for (Word rest = heaps; rest & 255 * one;) children.push_back(rest -= one);
}

// Rows of six bits, of which five are cells. White has the upper half of the word.
constexpr Word WEST = 0x1041041, NORTH = 31;

bool connects(Word stones, Word side, Word opposite) {
    Word group = stones & side, before;
    do {
        before = group;
        Word forward = group << 1 | group << 5 | group << 6;
        group |= (forward | group >> 1 | group >> 5 | group >> 6) & stones;
    } while (group != before);
    return group & opposite;
}

void place(Word board, Words& children) {
    Word black = uint32_t(board), white = board >> 32;
    if (connects(black, NORTH, NORTH << 24) || connects(white, WEST, WEST << 4)) return;
    int half = std::popcount(board) % 2 ? 32 : 0;
    for (Word open = WEST * NORTH ^ black ^ white; open; open &= open - 1)
        children.push_back(board | lowest(open) << half);
}

// Seven bits for each column: a 1 for each disc of the last mover's, and a 1 above the top disc.
constexpr Word BOTTOM = 0x40810204081, CELLS = 63 * BOTTOM;

void drop(Word board, Words& children) {
    Word discs = board >> 1 & CELLS;
    discs |= discs >> 1 & CELLS;
    discs |= discs >> 2 & 31 * BOTTOM;
    discs |= discs >> 4 & 7 * BOTTOM;
    Word theirs = board & discs, tops = board ^ theirs;
    for (int step : {1, 6, 7, 8}) {
        Word pairs = theirs & theirs >> step;
        if (pairs & pairs >> 2 * step) return;
    }
    for (Word open = tops & CELLS; open; open &= open - 1)
        children.push_back((board ^ discs) | lowest(open) << 1);
}

int main(int count, char** arguments) {
    const std::map<std::string, void (*)(int)> games{
        {"sliding_tiles", print_layers<IN_ORDER, slide>},
        {"peg", print_layers<HOLES ^ CENTRE, jump>},
        {"nim", print_layers<19 * 0x010101010101, take>},
        {"hex_sets", print_layers<0, place>},
        {"connect_four_rows", print_layers<BOTTOM, drop>},
        {"pancake_stack", print_layers<IN_ORDER, flip>},
    };
    if (count != 3 || !games.contains(arguments[1])) {
        std::fputs("Usage: twins GAME DEPTH\n", stderr);
        return 2;
    }
    games.at(arguments[1])(std::atoi(arguments[2]));
}
