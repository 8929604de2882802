import { type Use, WHOLE } from '../../module';
import type { Way } from '../language';

const words = (text: string) => new Set(text.trim().split(/\s+/));

export const BUILTINS = words(`
  ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError
  BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError
  ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning
  EnvironmentError Exception ExceptionGroup False FileExistsError FileNotFoundError FloatingPointError
  FutureWarning GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError
  IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError None
  NotADirectoryError NotImplemented NotImplementedError OSError OverflowError PendingDeprecationWarning
  PermissionError ProcessLookupError PythonFinalizationError RecursionError ReferenceError ResourceWarning
  RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError
  SystemExit TabError TimeoutError True TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError
  UnicodeError UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning WindowsError
  ZeroDivisionError _IncompleteInputError abs aiter all anext any ascii bin bool breakpoint bytearray bytes
  callable chr classmethod compile complex copyright credits delattr dict dir display divmod enumerate eval
  exec exit filter float format frozenset get_ipython getattr globals hasattr hash help hex id input int
  isinstance issubclass iter len license list locals map max memoryview min next object oct open ord pow
  print property quit range repr reveal_locals reveal_type reversed round set setattr slice sorted
  staticmethod str sum super tuple type vars zip`);

/** Of any Python 3. */
export const STANDARD_MODULES = words(`
  abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb
  binascii binhex bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop
  collections colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg
  crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings
  ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc
  genericpath getopt getpass gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib
  imghdr imp importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma
  mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib
  nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev pathlib pdb pickle pickletools pipes
  pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc
  pydoc_data pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select
  selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3
  sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct subprocess sunau symtable
  sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time timeit
  tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata
  unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib xml xmlrpc
  zipapp zipfile zipimport zlib zoneinfo`);

/** Nobody calls a variable so. */
const PLAIN_MODULES =
  words(`argparse asyncio base64 bisect collections configparser contextlib csv dataclasses difflib errno fnmatch
  functools gzip hashlib heapq hmac inspect io ipaddress itertools logging math mimetypes multiprocessing os pathlib pickle re
  shlex shutil sqlite3 ssl struct subprocess sys tarfile tempfile textwrap threading typing unicodedata unittest weakref zipfile zlib`);

/** These may be variables too, so the member has to fit. */
const MEMBERS: Record<string, RegExp> = {
  abc: /^(ABC|abstract)/,
  calendar: /^(monthrange|isleap|timegm|(month|day)_(name|abbr))$/,
  copy: /^(deep)?copy$/,
  datetime: /^(datetime|date|time|timedelta|timezone|UTC)$/,
  decimal: /^(Decimal|ROUND_|InvalidOperation|(get|local)context)/,
  enum: /^(\w*Enum|\w*Flag|auto|unique)$/,
  fractions: /^Fraction$/,
  glob: /^i?glob$/,
  html: /^(un)?escape$/,
  json: /^(loads?|dumps?|JSON\w+)$/,
  operator: /^((item|attr)getter|methodcaller|add|sub|mul|index|eq|ne|[lg][te])$/,
  platform: /^(system|machine|python_\w+)$/,
  queue: /^(\w*Queue|Empty|Full)$/,
  random: /^(rand\w+|choices?|shuffle|sample|seed|uniform|gauss|getrandbits|\w*Random)$/,
  secrets: /^(token_\w+|choice|compare_digest|randbelow)$/,
  signal: /^(SIG|signal$|alarm$)/,
  socket: /^(socket|AF_\w+|SOCK_\w+|gethost\w+|create_connection|getaddrinfo|gaierror)$/,
  statistics: /^(f?mean|median|mode|p?stdev|p?variance|quantiles)$/,
  string: /^(ascii_\w+|(hex)?digits|punctuation|whitespace|printable|capwords|Template)$/,
  time: /^((time|monotonic|perf_counter)(_ns)?|sleep|gmtime|localtime|mktime)$/,
  traceback: /^(print|format|extract)_/,
  types: /^(SimpleNamespace|\w+Type)$/,
  uuid: /^(uuid\d|UUID)$/,
  warnings: /^(warn|catch_warnings|(simple)?filter(warnings)?)$/,
};

/** Names that are imported on their own, and that other packages seldom have. */
const NAMES: Record<string, string> = {
  abc: 'ABC ABCMeta abstractmethod',
  collections: 'OrderedDict defaultdict deque namedtuple',
  contextlib: 'ExitStack asynccontextmanager contextmanager nullcontext',
  dataclasses: 'asdict dataclass',
  datetime: 'timedelta',
  decimal: 'Decimal ROUND_HALF_UP',
  enum: 'IntEnum',
  fractions: 'Fraction',
  functools: 'lru_cache total_ordering wraps',
  io: 'BytesIO StringIO',
  itertools: 'islice zip_longest',
  pathlib: 'Path PurePath',
  typing: 'Any ClassVar Dict List NamedTuple Optional Set TYPE_CHECKING Tuple TypeVar Union',
  'unittest.mock': 'AsyncMock MagicMock',
  'urllib.parse': 'parse_qs urlencode urljoin urlparse urlsplit',
};
const OF_DATETIME_CLASS = /^(now|utcnow|today|strptime|combine|from(isoformat|timestamp))$/;

export function standardWay(uses: Use[]): Way | undefined {
  const name = uses[0]?.name ?? '';
  const allTake = (members: RegExp) => uses.every(({ member }) => member && members.test(member));
  if (name === 'datetime' && allTake(OF_DATETIME_CLASS)) return { specifier: name, imported: name };
  const members = PLAIN_MODULES.has(name) ? /./ : Object.hasOwn(MEMBERS, name) && MEMBERS[name];
  if (members) return allTake(members) ? { specifier: name, imported: WHOLE } : undefined;
  const [specifier] = Object.entries(NAMES).find(([, names]) => words(names).has(name)) ?? [];
  return specifier ? { specifier, imported: name } : undefined;
}
