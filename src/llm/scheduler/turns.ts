import { messageOf } from '../../domain/errors';
import { Emitter } from '../../domain/lifecycle';
import { type ModelRequest, PRIORITIES, type Wait } from '../../domain/providers';
import type { Clock, Log } from '../../domain/runtime';
import { newId } from '../../platform/hash';
import type { Connection } from '../connection';
import { closureOf, gapOf, isTaken } from './closures';
import { type Ledger, type Member, slotName } from './ledger';
import { DAY, MINUTE, type Slot, thisProcess, withoutLease } from './slot';
import { join, leave, needsRenewal, placeOf, rerank, serve, type Ticket } from './waiting-line';

/** Other processes cannot wake this one, so it looks: often when a slot can open at any moment. */
const POLL = { eager: 80, calm: 1_000 };

/** A request's claim to a place in line, kept through its retries. */
export interface Claim {
  id: string;
  since: number;
  request: ModelRequest;
  /** The lines that it stands in, by slot. */
  lines: Map<string, Connection>;
}

export interface Standing {
  wait: Wait;
  /** Milliseconds until it is worth looking again. */
  pause: number;
}

/** Long enough to compile a prompt and wait out the time limit. A reply that streams renews it. */
function leaseLength({ timeoutSeconds }: Connection): number {
  return Math.min(timeoutSeconds * 1000, DAY) + MINUTE;
}

const rankOf = ({ request }: Claim) => PRIORITIES.indexOf(request.priority());

function standingOf({ connection, slot, need }: Member, id: string, now: number): Standing {
  const closure = closureOf(connection, slot, need, now);
  const place = Math.max(1, placeOf(slot, id));
  const queued = { kind: 'queued', place } as const;
  if (closure) {
    const wait =
      place > 1 && closure.kind === 'cooldown' ? queued : { ...closure, providerId: connection.id };
    return { wait, pause: Math.min(POLL.calm, closure.until - now) };
  }
  // After the request that is under way comes a gap, and looking once within it is enough.
  const notice = isTaken(connection, slot) ? gapOf(connection, slot) / 2 : 0;
  return { wait: queued, pause: Math.min(POLL.calm, Math.max(POLL.eager, notice)) };
}

/** Gives out slots: by priority, to one request at a time, across all processes. */
export class Turns {
  private readonly claims = new Map<string, Claim>();
  private readonly changed = new Emitter();
  private lastSince = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  open(request: ModelRequest): Claim {
    // Requests of the same millisecond keep their order.
    this.lastSince = Math.max(this.clock.now(), this.lastSince + 0.01);
    const claim = { id: newId(), since: this.lastSince, request, lines: new Map() };
    this.claims.set(claim.id, claim);
    return claim;
  }

  async close(claim: Claim): Promise<void> {
    this.claims.delete(claim.id);
    await this.leaveLines(claim, []);
  }

  /** Takes a lease from the first of `members` that has one for this claim, or says how it stands with each. */
  async approach(claim: Claim, members: Member[]): Promise<Member | Standing[]> {
    await this.leaveLines(claim, members);
    const standings: Standing[] = [];
    for (const member of members) {
      const current = { ...member, slot: await this.step(claim, member) };
      if (current.slot.leases.some(({ id }) => id === claim.id)) {
        claim.lines.delete(slotName(member.connection));
        await this.leaveLines(claim, []);
        return current;
      }
      standings.push(standingOf(current, claim.id, this.clock.now()));
    }
    return standings;
  }

  renew(claim: Claim, connection: Connection): Promise<void> {
    return this.record(connection, (slot, now) => ({
      ...slot,
      leases: slot.leases.map((lease) =>
        lease.id === claim.id ? { ...lease, expiresAt: now + leaseLength(connection) } : lease,
      ),
    }));
  }

  release(claim: Claim, connection: Connection, change = (slot: Slot) => slot): Promise<void> {
    return this.record(connection, (slot) => change(withoutLease(slot, claim.id)));
  }

  /** Changes a slot and wakes this process's waiters. A failed save must not cost a reply, so it is only logged. */
  async record(connection: Connection, change: (slot: Slot, now: number) => Slot): Promise<void> {
    await this.ledger
      .changeSlot(connection, change)
      .catch((error: unknown) => this.log.error(messageOf(error)));
    this.changed.emit();
  }

  /** Runs `look` until it has an answer. Between looks it sleeps as long as told, or until a slot changes. */
  async watch<T extends object>(look: () => Promise<T | number>, signal: AbortSignal): Promise<T> {
    for (;;) {
      signal.throwIfAborted();
      const woken = new AbortController();
      const wake = () => woken.abort();
      const subscription = this.changed.subscribe(wake);
      signal.addEventListener('abort', wake);
      try {
        const seen = await look();
        if (typeof seen !== 'number') return seen;
        await this.clock.sleep(seen, woken.signal).catch(() => {});
      } finally {
        subscription.dispose();
        signal.removeEventListener('abort', wake);
      }
    }
  }

  /** Writes only to join the line, to stay in it, or to take the slot. */
  private async step(claim: Claim, { connection, need, slot: seen }: Member): Promise<Slot> {
    const ticket: Ticket = { id: claim.id, since: claim.since, rank: rankOf(claim) };
    const advance = (slot: Slot, now: number): Slot => {
      const line = rerank(join(slot, ticket, now), (id) => {
        const local = this.claims.get(id);
        return local && rankOf(local);
      });
      const closed = isTaken(connection, line) || closureOf(connection, line, need, now);
      if (closed || placeOf(line, claim.id) > 1) return line;
      const expiresAt = now + leaseLength(connection);
      return serve(line, ticket, {
        id: claim.id,
        ...thisProcess,
        expiresAt,
        gap: gapOf(connection, line),
        tokens: need,
      });
    };
    const now = this.clock.now();
    const hoped = advance(seen, now);
    if (hoped.leases === seen.leases && !needsRenewal(seen, ticket, now)) return hoped;
    claim.lines.set(slotName(connection), connection);
    return this.ledger.changeSlot(connection, advance);
  }

  private async leaveLines(claim: Claim, except: Member[]): Promise<void> {
    const kept = new Set(except.map(({ connection }) => slotName(connection)));
    for (const [name, connection] of claim.lines) {
      if (kept.has(name)) continue;
      claim.lines.delete(name);
      await this.record(connection, (slot) => leave(slot, claim.id));
    }
  }
}
