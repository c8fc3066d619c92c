// A run of an OSEK application: who has the processor when, beside the source. Only the steps near the current one are
// drawn, so the cost of a key press does not grow with the run.

/**
 * A few lines of a file round the one that is marked.
 * @param {OsekFile} file
 * @param {number} line
 * @param {string} marks
 * @returns {HTMLElement}
 */
function drawExcerpt(file, line, marks) {
  const lines = file.lines ?? (file.lines = file.text.split(/\r\n|\r|\n/));
  const first = Math.max(0, Math.min(line - 14, lines.length - 27));
  const rows = lines.slice(first, first + 27).map((text, index) => {
    const number = first + index + 1;
    const margin = html('td', {class: 'number'}, String(number));
    return html('tr', {class: number === line ? marks : ''}, margin, html('td', {}, text));
  });
  return html(
      'figure', {class: 'excerpt'}, html('figcaption', {}, html('b', {}, `${file.name}:${line}`)),
      html('div', {class: 'scroll'}, html('table', {}, ...rows)));
}

class Timeline {
  /**
   * @param {OsekStep[]} steps
   * @param {OsekSection} section
   */
  constructor(steps, {actors, files}) {
    this.steps = steps;
    this.actors = actors;
    this.files = files;
    /** The index of the current step. */
    this.position = steps.length - 1;
    /** @type {{step: number, state: string}[][]} By actor: each state, and the step from which it holds. */
    this.changes = actors.map(() => []);
    /** @type {number[]} By step: the latest one that has a place in the source. */
    this.placed = [];
    this.replay();
    const roles = ['counter', 'hook', 'callback', 'isr', 'task', 'main'];
    /** @type {(a: OsekActor, b: OsekActor) => number} */
    const byUrgency = (a, b) => roles.indexOf(a.role) - roles.indexOf(b.role) || (b.priority ?? 0) - (a.priority ?? 0);
    this.lanes = [...new Set(steps.map((step) => step[1]))].sort((a, b) => byUrgency(actors[a], actors[b]));
    this.left = html('div');
    this.source = html('div');
    /** @type {StepControls} */
    this.controls = new StepControls(this, steps.length - 1, {'.': () => this.jump(1), ',': () => this.jump(-1)});
  }

  /** Finds the states. A step that takes the processor away still counts as running. */
  replay() {
    const activations = this.actors.map(() => 0);
    /** @type {number[]} The running task, and over it what has interrupted it. */
    const stack = [];
    this.steps.forEach(([type, actor, file], step) => {
      /** @type {(who: number|undefined, state: string, delay?: number) => void} */
      const become = (who, state, delay = 0) => {
        if (who !== undefined) this.changes[who].push({step: step + delay, state});
      };
      this.placed.push(file >= 0 ? step : this.placed[step - 1] ?? -1);
      if (type === 'release' || (type === 'activate' && activations[actor]++ === 0)) become(actor, 'ready');
      if (type === 'start' || type === 'resume' || type === 'enter') {
        become(stack[stack.length - 1], 'interrupted');
        stack.push(actor);
        become(actor, 'running');
      } else if (['preempt', 'wait', 'terminate', 'leave'].includes(type)) {
        const isReady = type === 'preempt' || (type === 'terminate' && --activations[actor] > 0);
        become(actor, isReady ? 'ready' : type === 'wait' ? 'waiting' : 'suspended', 1);
        if (stack.includes(actor)) stack.splice(stack.lastIndexOf(actor), 1);
        become(stack[stack.length - 1], 'running', 1);
      }
    });
  }

  /**
   * @param {number} actor
   * @param {number} step
   * @returns {string}
   */
  stateAt(actor, step) {
    return latest(this.changes[actor], step)?.state ?? 'suspended';
  }

  /**
   * @param {number} actor
   * @param {number[]} window
   * @returns {HTMLElement}
   */
  drawLane(actor, window) {
    const {name, role, priority} = this.actors[actor];
    const cells = window.map((step) => {
      const [type, mover, , , text] = this.steps[step];
      const own = mover === actor ? ` acts ${type}` : '';
      const cell = html('td', {class: `${this.stateAt(actor, step)}${own}${step === this.position ? ' now' : ''}`});
      if (own) cell.title = `${grouped(step + 1)}: ${text}`;
      cell.addEventListener('click', () => this.go(step));
      return cell;
    });
    const kind = aside(` ${role === 'main' ? '' : role === 'isr' ? 'ISR' : role} ${priority ?? ''}`);
    const state = role === 'task' ? this.stateAt(actor, this.position) : '';
    return html('tr', {}, html('th', {title: name}, name, kind), ...cells, html('th', {class: 'faint phase'}, state));
  }

  /** @returns {HTMLElement} All lanes if they are few, else those that act in the steps shown. */
  drawLanes() {
    const window = around(this.position, 48, this.steps.length);
    const acting = new Set(window.map((step) => this.steps[step][1]));
    const lanes = this.lanes.length <= 16 ? this.lanes : this.lanes.filter((actor) => acting.has(actor));
    return html('table', {class: 'timeline'}, ...lanes.map((actor) => this.drawLane(actor, window)));
  }

  /**
   * @param {number} step
   * @returns {HTMLElement}
   */
  drawStep(step) {
    const [type, actor, file, line, text] = this.steps[step];
    const place = file < 0 ? '' : `${this.files[file].name.split('/').pop()}:${line}`;
    const row = html(
        'tr', {class: `${type}${step === this.position ? ' now' : step > this.position ? ' later' : ''}`},
        html('td', {class: 'number'}, grouped(step + 1)), html('td', {}, this.actors[actor].name),
        html('td', {class: 'faint'}, place), html('td', {class: 'action'}, type === 'branch' ? `since ${text}` : text));
    row.addEventListener('click', () => this.go(step));
    return row;
  }

  /** @param {number} position */
  go(position) {
    this.position = Math.max(0, Math.min(position, this.steps.length - 1));
    this.controls.update(`step ${grouped(this.position + 1)} of ${grouped(this.steps.length)}`);
    const shown = around(this.position, 13, this.steps.length);
    const legend = ['running', 'interrupted', 'ready', 'waiting'].map((state) => html('span', {class: state}, state));
    this.left.replaceChildren(
        html('div', {class: 'scroll'}, this.drawLanes()), html('p', {class: 'legend faint'}, ...legend),
        html('table', {class: 'steps'}, ...shown.map((step) => this.drawStep(step))));
    const placed = this.steps[this.placed[this.position]];
    const marks = placed?.[0] === 'failure' ? 'now failure' : 'now';
    this.source.replaceChildren(...placed ? [drawExcerpt(this.files[placed[2]], placed[3], marks)] : []);
  }

  /**
   * Goes on to where the processor changes hands.
   * @param {number} direction
   */
  jump(direction) {
    let step = this.position + direction;
    while (this.steps[step] && !['start', 'resume', 'enter'].includes(this.steps[step][0])) step += direction;
    this.go(step);
  }

  forward() {
    this.go(this.position + 1);
  }

  /** @returns {Child[]} */
  draw() {
    this.go(this.position);
    return [
      this.controls.draw('← →, with Shift ten steps; comma and full stop for task switches; Home, End'),
      html('div', {class: 'schedule'}, this.left, this.source),
    ];
  }
}
