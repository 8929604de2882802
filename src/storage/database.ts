import { readdir, readFile, rename } from 'node:fs/promises';
import path from 'node:path';
import type { Database, SqlJsStatic } from 'sql.js';
import { FreeCodeError, hasCode, messageOf } from '../domain/errors';
import type { Records } from '../domain/runtime';
import { assetPath } from '../platform/assets';
import { newId } from '../platform/hash';
import { withLock } from '../platform/lock';
import { readIfPresent, unlessMissing, writePrivateFile } from '../platform/private-files';
import { newerVersionError } from '../platform/stored-json';

interface DatabaseSpec {
  file: string;
  /** Entry n takes the schema from version n to n + 1. Released entries never change. */
  migrations: (string | ((database: Database) => void))[];
  /** Told when a damaged file was set aside and an empty database took its place. */
  onDamage?: (message: string) => void;
}

let engine: Promise<SqlJsStatic> | undefined;

async function loadEngine(): Promise<SqlJsStatic> {
  const [{ default: initialise }, wasm] = await Promise.all([
    import('sql.js'),
    readFile(assetPath('sql-wasm.wasm')),
  ]);
  return initialise({ wasmBinary: new Uint8Array(wasm).buffer });
}

const firstValue = (database: Database, sql: string) => database.exec(sql)[0]?.values[0]?.[0];

/** The schema version, or undefined if these bytes are not a whole database. */
function soundVersion(database: Database): number | undefined {
  try {
    const version = Number(firstValue(database, 'PRAGMA user_version'));
    return version > 0 && firstValue(database, 'PRAGMA quick_check') === 'ok' ? version : undefined;
  } catch {
    return undefined;
  }
}

const ASIDE = '.damaged-';
const damageReport = (file: string, aside: string) =>
  `The database ${file} is damaged. It was set aside as ${aside}.`;

/** Whoever finds the damage first may only be making a list, so the one who wants the data is told again. */
export async function assertNotSetAside(file: string): Promise<void> {
  const names = (await unlessMissing(readdir(path.dirname(file)))) ?? [];
  const aside = names.find((name) => name.startsWith(path.basename(file) + ASIDE));
  if (aside) throw new FreeCodeError('storage', damageReport(file, path.join(path.dirname(file), aside)));
}

async function setAside({ file, onDamage }: DatabaseSpec): Promise<void> {
  const aside = file + ASIDE + newId();
  try {
    await rename(file, aside);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return; // Another process was first.
    throw error;
  }
  const message = damageReport(file, aside);
  if (!onDamage) throw new FreeCodeError('storage', message);
  onDamage(message);
}

async function load(spec: DatabaseSpec): Promise<Database> {
  engine ??= loadEngine();
  const sql = await engine;
  const bytes = await readIfPresent(spec.file).catch((cause: unknown) => {
    throw new FreeCodeError('storage', `Could not read ${spec.file}: ${messageOf(cause)}`, { cause });
  });
  const database = new sql.Database(bytes);
  const version = bytes ? soundVersion(database) : 0;
  if (version === undefined) {
    database.close();
    await setAside(spec);
    return load(spec);
  }
  if (version > spec.migrations.length) {
    database.close();
    throw newerVersionError(spec.file);
  }
  for (const migration of spec.migrations.slice(version)) {
    if (typeof migration === 'string') database.exec(migration);
    else migration(database);
  }
  database.exec(`PRAGMA user_version = ${spec.migrations.length}`);
  return database;
}

export function explainWriteFailure(file: string, error: unknown): FreeCodeError {
  const cause = hasCode(error, 'ENOSPC', 'EDQUOT') ? 'the disk is full' : messageOf(error);
  return new FreeCodeError('storage', `Could not save ${file}: ${cause}. The last save is intact.`, {
    cause: error,
  });
}

export async function readDatabase<T>(spec: DatabaseSpec, read: (database: Database) => T): Promise<T> {
  const database = await load(spec);
  try {
    return read(database);
  } finally {
    database.close();
  }
}

/** Reloads, changes and saves atomically. The caller holds the lock or owns the file. */
export async function changeDatabase<T>(spec: DatabaseSpec, change: (database: Database) => T): Promise<T> {
  const { result, bytes } = await readDatabase(spec, (database) => ({
    result: change(database),
    bytes: firstValue(database, 'SELECT total_changes()') === 0 ? undefined : database.export(),
  }));
  if (bytes) {
    await writePrivateFile(spec.file, bytes).catch((error: unknown) => {
      throw explainWriteFailure(spec.file, error);
    });
  }
  return result;
}

export const createTable = (table: string) =>
  `CREATE TABLE ${table} (key TEXT PRIMARY KEY, value TEXT NOT NULL);`;

export function getRecord<T>(database: Database, table: string, key: string): T | undefined {
  const stored = database.exec(`SELECT value FROM ${table} WHERE key = ?`, [key])[0]?.values[0]?.[0];
  return stored === undefined ? undefined : JSON.parse(String(stored));
}

export function putRecord(database: Database, table: string, key: string, value: unknown): void {
  if (value === undefined) {
    database.run(`DELETE FROM ${table} WHERE key = ?`, [key]);
    return;
  }
  database.run(
    `INSERT INTO ${table} VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE SET value = ?2 WHERE value <> ?2`,
    [key, JSON.stringify(value)],
  );
}

/** A table of JSON values in a database that several processes share. */
export function sharedTable<T>(spec: DatabaseSpec, table: string): Records<T> {
  return {
    get: (key) => readDatabase(spec, (database) => getRecord<T>(database, table, key)),
    all: () =>
      readDatabase(spec, (database) => {
        const rows = database.exec(`SELECT key, value FROM ${table} ORDER BY rowid`)[0]?.values ?? [];
        return new Map(rows.map(([key, value]) => [String(key), JSON.parse(String(value))]));
      }),
    update: (key, change) =>
      withLock(spec.file, () =>
        changeDatabase(spec, (database) => {
          const next = change(getRecord<T>(database, table, key));
          putRecord(database, table, key, next);
          return next;
        }),
      ),
  };
}
