// A proof as a tree. A node is built when it is opened, since a chain of assumptions can be thousands deep.

/**
 * @param {Lemma[]} proof
 * @param {Component[]} components
 * @returns {Child[]}
 */
function drawProof(proof, components) {
  const counts = {assumption: 0, cluster: 0};
  const names = proof.map(({kind, component}) => {
    if (kind === 'assumption') return `A${++counts.assumption}`;
    if (kind === 'cluster') return `C${++counts.cluster}`;
    return component === undefined ? 'Search' : components[component].name;
  });

  /** @type {{first: number, count: number}[]} The components and assumptions under a lemma, through its clusters. */
  const leaves = [];
  for (const {kind, parts} of proof) {
    const count = parts.reduce((sum, part) => sum + leaves[part].count, 0);
    leaves.push(kind === 'cluster' ? {first: leaves[parts[0]].first, count} : {first: leaves.length, count: 1});
  }

  /** @type {(index: number) => string} */
  const mention = (index) => {
    const {first, count} = leaves[index];
    if (first === index) return names[index];
    return `${names[index]} [${names[first]}${count > 1 ? ` and ${grouped(count - 1)} more` : ''}]`;
  };

  /** @type {(parts: number[]) => string} */
  const together = (parts) =>
      parts.slice(0, 5).map(mention).join(' ∥ ') + (parts.length > 5 ? ` and ${grouped(parts.length - 5)} more` : '');

  /** @type {(lemma: Lemma) => string} */
  const claimOf = ({kind, parts, component}) => {
    if (component !== undefined) return components[component].kind;
    if (kind === 'assumption') return `keeps ${together(parts)} safe`;
    if (kind === 'cluster') return `stands for ${together(parts)}`;
    return parts.length === 1 ? `${together(parts)} cannot fail` :
                                `${together(parts.slice(1))} keeps ${mention(parts[0])}`;
  };

  /**
   * @param {number} index
   * @param {number} depth
   * @param {number} levels How many levels to open at once.
   * @returns {HTMLElement}
   */
  const drawLemma = (index, depth, levels) => {
    const lemma = proof[index];
    const number = lemma.component === undefined ? lemma.automaton : components[lemma.component].automaton;
    const automaton = number === undefined ? undefined : page.automata[number];
    const summary = html(
        'summary', {}, html('b', {}, names[index]), ` ${claimOf(lemma)} `, aside(automaton ? sizeOf(automaton) : ''));
    const node = html('details', {class: `lemma ${lemma.kind}${depth > 10 ? ' deep' : ''}`}, summary);
    /** @param {number} below */
    const fill = (below) => {
      if (node.childElementCount > 1) return;
      const list = html('div');
      const parts = paged(list, lemma.parts, 20, (part) => names[part], (part) => drawLemma(part, depth + 1, below));
      node.append(...(automaton ? drawWithAlphabet(automaton) : []), parts.controls, list);
    };
    node.addEventListener('toggle', () => fill(4));
    if (levels > 0 && (lemma.kind === 'assumption' || lemma.kind === 'search')) {
      fill(levels - 1);
      node.open = true;
    }
    return node;
  };

  const summary = `proof with ${counted(counts.assumption, 'assumption')} and ${counted(counts.cluster, 'cluster')}`;
  return [html('p', {}, summary), drawLemma(proof.length - 1, 0, 5)];
}
