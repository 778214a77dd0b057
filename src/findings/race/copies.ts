import type { StatementOf } from '../../ir/ir';
import type { Touch } from '../cause';

/** One async copy, whose accesses are those marked as a copy's from `from` up to `to`. */
export interface Copy {
  readonly event: number;
  readonly from: number;
  to: number;
  firstWrite?: Touch;
}

/** The running group's async copies that it has not waited for. */
export class PendingCopies {
  all: Copy[] = [];
  lastWait?: { readonly time: number; readonly statement: StatementOf<'barrier'> };

  begin(event: number, time: number): void {
    this.endLatest(time);
    this.all.push({ event, from: time, to: Infinity });
  }

  /** Gives the copies that the wait is for: without `events`, all of them. */
  wait(statement: StatementOf<'barrier'>, events: readonly number[] | undefined, time: number): Copy[] {
    this.lastWait = { time, statement };
    this.endLatest(time);
    const done = this.all.filter(({ event }) => events?.includes(event) ?? true);
    this.all = this.all.filter(({ event }) => !(events?.includes(event) ?? true));
    return done;
  }

  includes(time: number): boolean {
    const latest = this.all.findLast(({ from }) => from <= time);
    return latest !== undefined && time < latest.to;
  }

  private endLatest(time: number): void {
    const latest = this.all.at(-1);
    if (latest) latest.to = Math.min(latest.to, time);
  }
}
