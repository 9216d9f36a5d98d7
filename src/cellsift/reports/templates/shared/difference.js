// Which characters differ between a value and its repair.

// Beyond this the stretch between the first and the last difference is marked as one.
const MOST_PAIRS = 250_000;

/** For each of two lists of characters, whether each character is missing from the other. */
export function differences(before, after) {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head += 1;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;

  const sides = [before, after];
  const changed = sides.map((side) => side.map((_, at) => at >= head && at < side.length - tail));
  const [old, mended] = sides.map((side) => side.slice(head, side.length - tail));
  if (old.length * mended.length > MOST_PAIRS) return changed;

  const pairs = commonSubsequence(old, mended);
  // Letters that two unrelated words share by chance would only scatter the marks.
  if (2 * (head + tail + pairs.length) <= shorter) return sides.map((side) => side.map(() => true));
  for (const [one, other] of pairs) changed[0][head + one] = changed[1][head + other] = false;
  return changed;
}

/** The positions, in both lists, of a longest common subsequence. */
function commonSubsequence(one, other) {
  const lengths = Array.from({ length: one.length + 1 }, () => new Uint16Array(other.length + 1));
  for (let i = one.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      lengths[i][j] = one[i] === other[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < one.length && j < other.length; ) {
    if (one[i] === other[j]) pairs.push([i++, j++]);
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i += 1;
    else j += 1;
  }
  return pairs;
}
