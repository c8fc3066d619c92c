// Draws an automaton at the places that Graphviz chose for its shape.

const plainLayouts = page.layouts.replace(/\\\n/g, '').split('stop\n');

/**
 * @param {string} plain One graph in Graphviz's plain format, which counts inches from the bottom.
 * @returns {Layout}
 */
function parseLayout(plain) {
  const scale = 80;
  /** @type {Layout} */
  const layout = {width: 0, height: 0, nodes: [], edges: new Map()};
  for (const line of plain.split('\n')) {
    const [kind, ...words] = line.split(' ');
    const numbers = words.map(Number);
    /** @type {(index: number) => number[]} */
    const point = (index) => [numbers[index] * scale, layout.height - numbers[index + 1] * scale];
    if (kind === 'graph') {
      layout.width = numbers[1] * scale;
      layout.height = numbers[2] * scale;
    } else if (kind === 'node') {
      const [x, y] = point(1);
      layout.nodes.push({state: numbers[0], x, y, radius: numbers[3] * scale / 2});
    } else if (kind === 'edge') {
      const points = Array.from({length: numbers[2]}, (_, index) => point(3 + 2 * index));
      layout.edges.set(`${numbers[0]} ${numbers[1]}`, {points, label: point(4 + 2 * numbers[2])});
    }
  }
  return layout;
}

/** @type {(automaton: Automaton, state: number) => string} */
const stateName = (automaton, state) => state === -1 ? 'ERROR' : state === automaton.end ? 'END' : String(state);

/**
 * @param {{points: number[][], label: number[]}} edge
 * @param {string[]} labels
 * @param {boolean} isTaken
 * @returns {SVGElement}
 */
function drawArrow({points, label}, labels, isTaken) {
  const lineHeight = 13;
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX) * 180 / Math.PI;
  const top = label[1] - (labels.length - 1) * lineHeight / 2;
  return svg(
      'g', {class: isTaken ? 'arrow now' : 'arrow'}, svg('path', {d: `M${points[0]}C${points.slice(1).join(' ')}`}),
      svg('polygon', {points: '0,-3 8,0 0,3', transform: `translate(${x},${y}) rotate(${angle})`}),
      ...labels.map((text, line) => svg('text', {x: label[0], y: top + line * lineHeight}, text)));
}

/**
 * @param {Automaton} automaton
 * @param {number} [now] The state to mark.
 * @param {number} [before] The state that it has just left.
 * @returns {Element}
 */
function drawAutomaton(automaton, now, before) {
  const {arrows} = automaton;
  if (!arrows) return html('p', {class: 'faint'}, 'Too large to draw.');
  const plain = automaton.layout === undefined ? '' : plainLayouts[automaton.layout];
  if (!plain) {
    const lines = arrows.map(
        ([from, to, labels]) => `${stateName(automaton, from)} → ${stateName(automaton, to)}: ${labels.join(', ')}`);
    return html('pre', {}, lines.join('\n'));
  }
  const {width, height, nodes, edges} = parseLayout(plain);
  const picture = svg('svg', {
    class: 'automaton',
    role: 'img',
    'aria-label': `Automaton with ${counted(automaton.states, 'state')}`,
    viewBox: `-4 -4 ${width + 8} ${height + 8}`,
    width: width + 8,
    style: `min-width: ${0.7 * width}px`,
  });
  for (const [from, to, labels] of arrows) {
    const edge = edges.get(`${from} ${to}`);
    if (edge) picture.append(drawArrow(edge, labels, from === before && to === now));
  }
  for (const {state, x, y, radius} of nodes) {
    const marks = `state${state === 0 ? ' initial' : ''}${state === -1 ? ' error' : ''}${state === now ? ' now' : ''}`;
    picture.append(
        svg('g', {class: marks}, svg('circle', {cx: x, cy: y, r: radius}),
            svg('text', {x, y}, stateName(automaton, state))));
  }
  return html('div', {class: 'scroll'}, picture);
}

/** @type {(automaton: Automaton) => string} */
const sizeOf = (automaton) => `${counted(automaton.states, 'state')}, ${counted(automaton.actions, 'action')}`;

/**
 * @param {Automaton} automaton
 * @returns {Element[]} Its picture and its alphabet.
 */
function drawWithAlphabet(automaton) {
  const rule = automaton.hidesError ? ' Where one of these is not drawn, it leads to ERROR.' : '';
  const alphabet = html('code', {}, `{${automaton.alphabet.join(', ')}}`);
  return [drawAutomaton(automaton), html('p', {class: 'alphabet'}, alphabet, aside(automaton.arrows ? rule : ''))];
}
