// Two files side by side, with the lines that differ marked.
const MOST_PAIRS_OF_LINES = 4e6;

// Pairs of line numbers, in order. Where a line has no partner, the other number is null.
function alignLines(left, right) {
  const isSmall = left.length * right.length <= MOST_PAIRS_OF_LINES;
  // common[i][j] is the length of the longest common subsequence from those lines on.
  const common = Array.from({ length: isSmall ? left.length + 1 : 0 }, () => new Uint16Array(right.length + 1));
  for (let i = common.length - 2; i >= 0; i--)
    for (let j = right.length - 1; j >= 0; j--)
      common[i][j] = left[i] === right[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);

  const pairs = [];
  let removed = [], added = [], i = 0, j = 0;
  const pairUpChanges = () => {
    for (let k = 0; k < Math.max(removed.length, added.length); k++) pairs.push([removed[k] ?? null, added[k] ?? null]);
    removed = [];
    added = [];
  };
  while (i < left.length || j < right.length) {
    if (left[i] === right[j]) {
      pairUpChanges();
      pairs.push([i++, j++]);
    } else if (j === right.length || (i < left.length && (isSmall ? common[i + 1][j] >= common[i][j + 1] : i <= j))) {
      removed.push(i++);
    } else {
      added.push(j++);
    }
  }
  pairUpChanges();
  return pairs;
}

function showSources(element) {
  const files = dataIn(element);  // each is a list of lines, already escaped and highlighted
  const [left, right] = [...element.querySelectorAll("select")].map((select) => files[select.selectedIndex]);
  const sides = element.querySelector(".sides");
  const cell = (tag, line, order) =>
    line === undefined ? "<span class=gap></span>" : `<${tag} style="--order: ${order}">${line}</${tag}>`;
  let order = 0;  // in a single column, a run of removed lines comes whole before the lines that replace it
  sides.classList.toggle("alone", left === right);
  sides.innerHTML = alignLines(left, right)
    .map(([i, j]) => {
      const [a, b] = [left[i], right[j]];
      if (a !== b) return cell("del", a, order) + cell("ins", b, order + 1);
      order += 2;
      return cell("span", a, order) + `<span class=same>${b}</span>`;
    })
    .join("");
}
