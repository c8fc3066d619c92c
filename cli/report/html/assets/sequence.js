// A counterexample as a sequence diagram. Only the steps near the current one are drawn, with only the components that
// take them, so the cost of a key press does not grow with the run or the network.

class Player {
  /**
   * @param {Run} run
   * @param {Component[]} components
   */
  constructor(run, components) {
    this.run = run;
    this.lanes = run.lanes.map((index) => components[index]);
    /** The number of steps taken. */
    this.position = run.steps.length;
    /** @type {{step: number, move: Move}[][]} */
    this.histories = this.lanes.map(() => []);
    run.steps.forEach(([, moves], index) => {
      for (const move of moves) this.histories[move[0]].push({step: index + 1, move});
    });
    this.diagram = html('div', {class: 'scroll'});
    this.movers = html('div', {class: 'cards'});
    /** @type {StepControls} */
    this.controls = new StepControls(this, run.steps.length);
    this.states = html('div', {class: 'chips'});
    this.statePages =
        paged(this.states, [...this.lanes.keys()], 48, (lane) => this.lanes[lane].name, (lane) => this.drawChip(lane));
  }

  /**
   * The move that put a component where it is after some steps.
   * @param {number} lane
   * @param {number} position
   * @returns {Move}
   */
  lastMove(lane, position) {
    return latest(this.histories[lane], position)?.move ?? [lane, 0];
  }

  /**
   * @param {Move} move
   * @returns {string}
   */
  nameOf([lane, state, name]) {
    return name ?? stateName(page.automata[this.lanes[lane].automaton], state);
  }

  /** @returns {Move[]} Those of the current step, any into ERROR first. */
  currentMoves() {
    const moves = this.run.steps[this.position - 1]?.[1] ?? [];
    return [...moves.filter((move) => move[1] === -1), ...moves.filter((move) => move[1] !== -1)];
  }

  /**
   * @param {number} lane
   * @returns {HTMLElement}
   */
  drawChip(lane) {
    const move = this.lastMove(lane, this.position);
    const hasMoved = this.run.steps[this.position - 1]?.[1].includes(move);
    const marks = `chip${hasMoved ? ' now' : ''}${move[1] === -1 ? ' error' : ''}`;
    return html('span', {class: marks}, `${this.lanes[lane].name} `, html('b', {}, this.nameOf(move)));
  }

  /**
   * All lanes if they are few, else those of the steps nearest to the current one.
   * @param {number[]} rows
   * @returns {number[]}
   */
  lanesFor(rows) {
    const most = 10;
    if (this.lanes.length <= most) return [...this.lanes.keys()];
    const nearest = [...rows].sort((a, b) => Math.abs(a - this.position) - Math.abs(b - this.position));
    const moves = [...this.currentMoves(), ...nearest.flatMap((row) => this.run.steps[row - 1][1].slice(0, most))];
    return [...new Set(moves.map((move) => move[0]))].slice(0, most).sort((a, b) => a - b);
  }

  /**
   * @param {number} row
   * @param {number[]} lanes
   * @returns {HTMLElement}
   */
  drawRow(row, lanes) {
    const [label, moves] = this.run.steps[row - 1];
    const byLane = new Map(moves.map((move) => [move[0], move]));
    const columns = lanes.flatMap((lane, column) => byLane.has(lane) ? [column] : []);
    const cells = lanes.map((lane, column) => {
      const move = byLane.get(lane);
      const left = column > columns[0] && column <= columns[columns.length - 1] ? 'left' : '';
      const right = column >= columns[0] && column < columns[columns.length - 1] ? 'right' : '';
      const mark = move ? [html('span', {class: move[1] === -1 ? 'mark error' : 'mark'}, this.nameOf(move))] : [];
      return html('td', {class: `lane ${left} ${right}`}, ...mark);
    });
    const elsewhere = moves.length > columns.length ? `+${grouped(moves.length - columns.length)}` : '';
    const when = row === this.position ? 'now' : row > this.position ? 'later' : '';
    const repeats = row > this.run.cycleStart;
    const element = html(
        'tr', {class: `${when}${repeats ? ' cycle' : ''}`},
        html('td', {class: 'number'}, `${repeats ? '↻ ' : ''}${grouped(row)}`), html('td', {class: 'action'}, label),
        ...cells, html('td', {class: 'faint', title: 'Components in columns that are not shown'}, elsewhere));
    element.addEventListener('click', () => this.go(row));
    return element;
  }

  /** @returns {HTMLElement} */
  drawDiagram() {
    const rows = around(this.position - 1, 14, this.run.steps.length).map((index) => index + 1);
    const lanes = this.lanesFor(rows);
    const names = lanes.map((lane) => html('th', {}, html('span', {class: 'head'}, this.lanes[lane].name)));
    return html(
        'table', {class: 'sequence'}, html('thead', {}, html('tr', {}, html('td'), html('td'), ...names, html('td'))),
        html('tbody', {}, ...rows.map((row) => this.drawRow(row, lanes))));
  }

  /**
   * @param {Move} move
   * @returns {HTMLElement}
   */
  drawMover(move) {
    const {name, automaton} = this.lanes[move[0]];
    const before = this.lastMove(move[0], this.position - 1);
    const drawn = page.automata[automaton];
    const isRefused = move[1] === -1 && drawn.hidesError;
    const change = aside(`${this.nameOf(before)} → ${this.nameOf(move)}`);
    return html(
        'figure', {class: move[1] === -1 ? 'failed' : ''}, html('figcaption', {}, html('b', {}, name), ' ', change),
        isRefused ? drawAutomaton(drawn, before[1]) : drawAutomaton(drawn, move[1], before[1]));
  }

  /** @param {number} position */
  go(position) {
    const {steps} = this.run;
    this.position = Math.max(0, Math.min(position, steps.length));
    this.controls.update(
        this.position === 0 ?
            'initial state' :
            `step ${grouped(this.position)} of ${grouped(steps.length)}: ${steps[this.position - 1][0]}`);
    this.diagram.replaceChildren(this.drawDiagram());
    this.movers.replaceChildren(...this.currentMoves().slice(0, 4).map((move) => this.drawMover(move)));
    this.statePages.redraw();
  }

  /** After the last step of a cycle comes its first. */
  forward() {
    const {steps, cycleStart} = this.run;
    this.go(this.position === steps.length && cycleStart < steps.length ? cycleStart + 1 : this.position + 1);
  }

  /** @returns {Child[]} */
  draw() {
    const {headline, starved, resting} = this.run;
    this.go(this.position);
    const never = starved.slice(0, 100).join(', ') + (starved.length > 100 ? ` and ${starved.length - 100} more` : '');
    return [
      html('p', {}, headline, ...(starved.length ? ['; never again: ', html('code', {class: 'starved'}, never)] : [])),
      this.controls.draw('← →, with Shift ten steps, Home, End'),
      html('div', {class: 'player'}, this.diagram, this.movers),
      html('h3', {}, 'States ', aside(resting === 0 ? '' : `${grouped(resting)} more do not move`)),
      this.statePages.controls,
      this.states,
    ];
  }
}
