import type { Fault } from './backends/faults.ts';

/** Permission to make one call. */
export interface Turn {
  /** Aborted when the review is cancelled or the call has timed out. */
  signal: AbortSignal;
  /** Whether another call has been in flight beside this one. */
  crowded: boolean;
  /** `busy` pauses every call, for the seconds that the server asked for or else for a time that grows. */
  end(result?: 'answered' | Fault['passing'], seconds?: number): void;
}

interface Running {
  turn: Turn;
  timer: NodeJS.Timeout;
  /** How often the clock may still start again. */
  restarts: number;
}

/** Rate limits are counted by the minute. */
export const LONGEST_WAIT_SECONDS = 60;
const LONGEST_BACK_OFF_SECONDS = 8;

export const backOffSeconds = (failures: number): number =>
  Math.min(0.5 * 2 ** failures, LONGEST_BACK_OFF_SECONDS) * (1 + Math.random() / 4);

/** Decides when one review's calls start and time out. It slows down when the server struggles, and recovers. */
export class Pacer {
  /** When the server last answered, by `performance.now()`. */
  answeredAt = 0;
  #concurrency: number;
  #pausedUntil = 0;
  #pausesInARow = 0;
  /** Calls that started before a slow-down tell nothing about the pace since. */
  #slowDowns = 0;
  #resume?: NodeJS.Timeout;
  readonly #running = new Set<Running>();
  readonly #waiting = { urgent: new Array<() => void>(), other: new Array<() => void>() };

  constructor(
    private mostConcurrent: number,
    /** Ends every wait and every call. */
    private readonly stopped: AbortSignal,
  ) {
    this.#concurrency = mostConcurrent;
    stopped.addEventListener('abort', () => this.#admit());
  }

  /** Urgent calls go first. Once stopped, it gives turns whose signal is aborted. */
  turn(urgent: boolean, timeoutSeconds: number): Promise<Turn> {
    return new Promise((resolve) => {
      this.#waiting[urgent ? 'urgent' : 'other'].push(() => resolve(this.#start(timeoutSeconds)));
      this.#admit();
    });
  }

  #admit(): void {
    const { urgent, other } = this.#waiting;
    clearTimeout(this.#resume);
    while (urgent.length + other.length) {
      if (!this.stopped.aborted) {
        const pause = this.#pausedUntil - performance.now();
        if (pause > 0) this.#resume = setTimeout(() => this.#admit(), pause);
        if (pause > 0 || this.#running.size >= Math.floor(this.#concurrency)) return;
      }
      (urgent.shift() ?? other.shift())?.();
    }
  }

  #start(timeoutSeconds: number): Turn {
    const stop = new AbortController();
    const abort = () => stop.abort();
    const slowDowns = this.#slowDowns;
    const end: Turn['end'] = (result, seconds) => {
      clearTimeout(running.timer);
      this.stopped.removeEventListener('abort', abort);
      const crowd = Math.min(this.#running.size, this.#concurrency);
      this.#running.delete(running);
      if (result === 'answered') this.#speedUp();
      const isNews = slowDowns === this.#slowDowns;
      if (result === 'slow' && isNews && crowd >= 2) this.#thinOut(crowd);
      if (result === 'busy') this.#backOff(isNews, seconds);
      this.#admit();
    };
    const turn = { signal: stop.signal, crowded: false, end };
    const timer = setTimeout(abort, Math.min(timeoutSeconds * 1000, 2 ** 31 - 1));
    const running = { turn, timer, restarts: this.mostConcurrent - 1 };
    this.#running.add(running);
    if (this.#running.size > 1) for (const other of this.#running) other.turn.crowded = true;
    if (this.stopped.aborted) abort();
    else this.stopped.addEventListener('abort', abort);
    return turn;
  }

  #speedUp(): void {
    this.answeredAt = performance.now();
    this.#pausesInARow = 0;
    this.#concurrency = Math.min(this.#concurrency + 0.5, this.mostConcurrent);
    // A server that takes one call at a time starts the next only now, and time in its queue is not the call's.
    for (const running of this.#running) if (running.restarts-- > 0) running.timer.refresh();
  }

  /** A time-out wastes minutes, so this review never again makes as many calls at once as caused one. */
  #thinOut(crowd: number): void {
    this.#slowDowns += 1;
    this.mostConcurrent = Math.floor(crowd / 2);
    this.#concurrency = 1;
  }

  #backOff(isNews: boolean, asked = 0): void {
    // A longer wait is not made: the call that was asked for it gives up.
    let seconds = asked > LONGEST_WAIT_SECONDS ? 0 : asked;
    if (isNews) {
      seconds ||= backOffSeconds(this.#pausesInARow);
      this.#slowDowns += 1;
      this.#pausesInARow += 1;
      this.#concurrency = Math.max(1, this.#concurrency / 2);
    }
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + seconds * 1000);
  }
}
