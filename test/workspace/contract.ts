import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';

// What every Workspace must do. No test runner is imported, so this also runs in the extension host.
// `folder` is the workspace's only root. Each case keeps to a subfolder of its own.

function put(folder, files) {
  for (const [name, content] of Object.entries<string | Uint8Array>(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

const bytesOf = (folder, name) => fs.readFileSync(path.join(folder, name));
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const posix = process.platform !== 'win32';

async function find(workspace, query) {
  const full = { regex: false, caseSensitive: true, limit: 50, ...query };
  const matches = await workspace.search(full, new AbortController().signal);
  return matches.map((match) => `${match.path}:${match.line}:${match.text}`);
}

const cases = {
  async 'gives every spelling of a file one path'({ workspace, folder }) {
    const name = 'spell/é x.txt';
    put(folder, { [name]: '' });
    for (const given of [name, `./${name}`, 'spell\\é x.txt', `no/../${name}`, path.join(folder, name)]) {
      assert.equal((await workspace.locate(given)).path, name);
    }
    assert.equal((await workspace.locate('..dots/new.txt')).path, '..dots/new.txt');
  },

  async 'refuses paths outside the root'({ workspace, folder }) {
    for (const given of ['../x', 'a/../../x', '..\\x', `${folder}-twin/x`, 'Q:\\x', '~/x']) {
      await assert.rejects(workspace.readText(given), { code: 'outside-workspace' });
    }
  },

  async 'writes through a symbolic link and keeps it'({ workspace, folder }) {
    if (!posix) return;
    put(folder, { 'links/real.txt': 'a' });
    fs.symlinkSync('real.txt', path.join(folder, 'links/alias.txt'));
    await workspace.writeText('links/alias.txt', 'b');
    assert.equal((await workspace.locate('links/alias.txt')).path, 'links/real.txt');
    assert.equal(fs.readlinkSync(path.join(folder, 'links/alias.txt')), 'real.txt');
    await assert.rejects(workspace.remove('links/alias.txt'), /symbolic link/);
    assert.equal(String(bytesOf(folder, 'links/real.txt')), 'b');
  },

  async 'keeps the encoding, BOM and line ends'({ workspace, folder }) {
    const encoders = [
      (t) => Buffer.from(t),
      (t) => Buffer.from(`\uFEFF${t}`),
      utf16,
      (t) => utf16(t).swap16(),
    ];
    for (const [index, encode] of encoders.entries()) {
      const name = `bytes/${index}.txt`;
      put(folder, { [name]: encode('é\r\n🌊\nold') });
      assert.deepEqual(await workspace.readText(name), { text: 'é\r\n🌊\nold', unsaved: false });
      await workspace.writeText(name, 'é\r\n🌊\nnew');
      assert.deepEqual(bytesOf(folder, name), encode('é\r\n🌊\nnew'));
    }
  },

  async 'reads, searches and saves CR lines as lines'({ workspace, folder }) {
    put(folder, { 'mac/a.txt': 'one\rclassic\rthree\r' });
    assert.equal((await workspace.readText('mac/a.txt')).text, 'one\nclassic\nthree\n');
    assert.deepEqual(await find(workspace, { pattern: '^classic$', regex: true }), ['mac/a.txt:2:classic']);
    await workspace.writeText('mac/a.txt', 'one\ntwo\n');
    assert.equal(String(bytesOf(folder, 'mac/a.txt')), 'one\rtwo\r');
  },

  async 'refuses to save a file that would not survive it'({ workspace, folder }) {
    const shiftJis = Buffer.from([0x61, 0x0a, 0x82, 0xa0, 0x0a]);
    put(folder, { 'legacy/a.txt': shiftJis });
    await assert.rejects(workspace.writeText('legacy/a.txt', 'b'), { code: 'not-text', message: /byte 2/ });
    assert.deepEqual(bytesOf(folder, 'legacy/a.txt'), shiftJis);
  },

  async 'tells missing, binary and huge files and folders from text'({ workspace, folder }) {
    put(folder, {
      'kinds/a.bin': Buffer.from([1, 0, 0, 2, 0]),
      'kinds/huge.txt': Buffer.alloc(17 << 20, 97),
    });
    assert.equal(await workspace.readText('kinds/none.txt'), undefined);
    assert.equal(await workspace.stat('kinds/a.bin/below'), undefined);
    assert.deepEqual([...(await workspace.readBytes('kinds/a.bin'))], [1, 0, 0, 2, 0]);
    await assert.rejects(workspace.readText('kinds/a.bin'), { code: 'not-text' });
    await assert.rejects(workspace.readText('kinds'), { code: 'not-text' });
    await assert.rejects(workspace.readText('kinds/huge.txt'), { code: 'too-large' });
    await workspace.remove('kinds/huge.txt');
  },

  async 'makes folders, keeps modes and removes only empty folders'({ workspace, folder }) {
    await workspace.writeBytes('modes/deep/run.sh', Buffer.from('a'), 0o755);
    await workspace.writeText('modes/deep/run.sh', 'b');
    if (posix) assert.equal((await workspace.stat('modes/deep/run.sh')).mode, 0o755);
    await assert.rejects(workspace.remove('modes/deep'));
    await workspace.remove('modes/deep/run.sh');
    await workspace.remove('modes/deep');
    assert.deepEqual(fs.readdirSync(path.join(folder, 'modes')), []);
  },

  async 'lists what nested ignore files leave'({ workspace, folder }) {
    const kept = ['[id]/.gitignore', '[id]/build/b.js', '[id]/keep.log', '[id]/sub/top.txt', 'a.ts'];
    const hidden = ['a.log', 'build/a.js', '[id]/top.txt', '[id]/sub/x.tmp', '[id]/private.md'];
    const skipped = ['node_modules/a.js', 'env/pyvenv.cfg', 'env/a.py', '__pycache__/a.pyc', '.git/HEAD'];
    put(path.join(folder, 'list'), {
      ...Object.fromEntries([...kept, ...hidden, ...skipped].map((name) => [name, ''])),
      '.gitignore': '\uFEFF*.log\r\nbuild/\r\n',
      '.freecodeignore': 'private.md\n',
      '[id]/.gitignore': '!keep.log\n!build/\n/top.txt\n*.tmp\n!private.md\n',
    });
    assert.deepEqual(
      (await workspace.listFiles()).filter((file) => file.startsWith('list/')),
      ['.gitignore', ...kept].map((name) => `list/${name}`),
    );
  },

  async 'searches text, but no secret, ignored or binary file'({ workspace, folder }) {
    put(path.join(folder, 'find'), {
      'a.ts': '\uFEFFneedle(1)\r\n-n Needle\r\n',
      'b c.txt': utf16('x\nneedle(2)'),
      'd.py': 'éneedle\n',
      'e.bin': 'needle\0\0\0',
      '.env.prod': 'needle',
      '.gitignore': 'out.txt',
      'out.txt': 'needle',
    });
    const all = ['find/a.ts:1:needle(1)', 'find/b c.txt:2:needle(2)', 'find/d.py:1:éneedle'];
    assert.deepEqual(await find(workspace, { pattern: 'needle' }), all);
    assert.deepEqual(await find(workspace, { pattern: 'needle(', limit: 1 }), [all[0]]);
    assert.deepEqual(await find(workspace, { pattern: 'needle', glob: '*.py' }), [all[2]]);
    assert.deepEqual(await find(workspace, { pattern: '\\bneedle', regex: true }), all);
    assert.deepEqual(
      await find(workspace, { pattern: '^needle(?=\\(\\d\\)$)', regex: true }),
      all.slice(0, 2),
    );
    assert.deepEqual(await find(workspace, { pattern: '-n needle', caseSensitive: false }), [
      'find/a.ts:2:-n Needle',
    ]);
    await assert.rejects(find(workspace, { pattern: '(', regex: true }), { code: 'usage' });
  },
};

export const workspaceContract = Object.entries(cases).map(([name, run]) => ({ name, run }));
