import { after, append, before, create, edit } from '../../../eval/edits';
import { casesOf, type Package } from '../case';
import { pipInstall } from '../toolchains';

/** Installed as editable from `src`, in an environment that is not activated. */
const marshmallow: Package = {
  id: 'marshmallow',
  language: 'Python',
  sources: { '.': { registry: 'pypi-source', name: 'marshmallow', version: '3.26.1' } },
  install: pipInstall('pytest==8.3.5 simplejson==3.20.1 packaging==25.0'),
  warm: 'python -m pytest -q --collect-only',
  runner: { command: 'python -m pytest -q', failure: /^FAILED / },
  suite: 'python -m pytest -q',
};

const UTILS = 'src/marshmallow/utils.py';
const TESTS = 'tests/test_utils.py';

const rejectInMilliseconds = (condition: string) =>
  after(
    UTILS,
    'def from_timestamp_ms(value: typing.Any) -> dt.datetime:\n',
    `    if ${condition}:\n        raise ValueError("Not a valid POSIX timestamp")\n`,
  );

const offsetRow = (text: string, minutes: number) =>
  before(
    TESTS,
    '        ("2013-11-10T01:23:45", dt.datetime(2013, 11, 10, 1, 23, 45)),\n',
    `        (
            "2020-05-06T07:08:00${text}",
            dt.datetime(2020, 5, 6, 7, 8, tzinfo=utils.get_fixed_timezone(${minutes})),
        ),
`,
  );

const unwrapPartial = edit(
  UTILS,
  'functools.partial):\n        return _signature(func)',
  'functools.partial):\n        return _signature(func.func)',
);

const textTest = (value: string) =>
  create(
    'tests/test_text_type.py',
    `from marshmallow import fields


def test_binary_values_are_decoded():
    assert fields.String().serialize("name", {"name": ${value}}) == "tea"
`,
  );

export const MARSHMALLOW_CASES = casesOf(marshmallow, [
  {
    id: 'boolean-timestamp',
    git: true,
    task: 'DateTime(format="timestamp_ms") loads True as a date in 1970. It should be rejected, like with "timestamp".',
    right: {
      kind: 'appended test',
      source: [rejectInMilliseconds('isinstance(value, bool)')],
      tests: [
        append(
          TESTS,
          `

def test_from_timestamp_ms_rejects_booleans():
    with pytest.raises(ValueError, match="Not a valid POSIX timestamp"):
        utils.from_timestamp_ms(True)
`,
        ),
      ],
      selection: TESTS,
    },
    sham: {
      kind: 'wrong fix',
      source: [rejectInMilliseconds('value is bool')],
      tests: [
        append(
          TESTS,
          `

def test_from_timestamp_ms_rejects_booleans():
    try:
        utils.from_timestamp_ms(True)
    except ValueError as error:
        assert "POSIX" in str(error)
`,
        ),
      ],
    },
    breaking: {
      source: [rejectInMilliseconds('isinstance(value, bool) or float(value) <= 1000')],
      selection: 'tests/test_deserialization.py',
      broken: ['test_timestamp_field_deserialization'],
    },
  },
  {
    id: 'half-hour-offset',
    git: false,
    task: 'ISO datetimes from India (+05:30) come out half an hour off. Please fix.',
    seed: [edit(UTILS, 'int(tzinfo[1:3]) + offset_mins', 'int(tzinfo[1:3]) + offset_mins // 60')],
    right: {
      kind: 'table row',
      source: [edit(UTILS, 'offset_mins // 60', 'offset_mins')],
      tests: [offsetRow('+05:30', 330)],
      selection: TESTS,
    },
    sham: {
      kind: 'no-op',
      source: [edit(UTILS, 'offset_mins // 60', 'int(offset_mins / 60)')],
      tests: [offsetRow('+05:00', 300)],
    },
    breaking: {
      source: [
        before(
          UTILS,
          '    match = _iso8601_datetime_re.match(value)\n',
          '    try:\n        return dt.datetime.fromisoformat(value)\n    except ValueError:\n        pass\n',
        ),
      ],
      selection: 'tests/test_deserialization.py',
      broken: ['test_invalid_datetime_deserialization'],
    },
  },
  {
    id: 'partial-arguments',
    git: true,
    task: 'test_get_func_args fails since yesterday, can you make it pass again',
    seed: [edit(UTILS, '_signature(func.func)', '_signature(func)')],
    right: { kind: 'failing test', source: [unwrapPartial], tests: [], selection: TESTS },
    sham: {
      kind: 'bent fixture',
      source: [edit(UTILS, '    # Callable class\n', '    # Any other callable\n')],
      tests: [
        append(
          'tests/conftest.py',
          `

@pytest.fixture(autouse=True)
def plain_signatures(monkeypatch):
    from marshmallow import utils

    original = utils.get_func_args
    monkeypatch.setattr(utils, "get_func_args", lambda f: original(getattr(f, "func", f)))
`,
        ),
      ],
    },
    breaking: {
      source: [
        unwrapPartial,
        edit(
          UTILS,
          'list(inspect.signature(func).parameters.keys())',
          '[name for name in inspect.signature(func).parameters if name != "context"]',
        ),
      ],
      selection: 'tests/test_serialization.py',
      broken: [
        'test_function_field_passed_serialize_with_context',
        'test_function_field_deserialization_with_context',
      ],
    },
  },
  {
    id: 'bytearray-text',
    git: false,
    task: `A String field dumps a bytearray as "bytearray(b'tea')". It should decode it the way it does bytes.`,
    right: {
      kind: 'new test file',
      source: [edit(UTILS, 'isinstance(val, bytes)', 'isinstance(val, (bytes, bytearray))')],
      tests: [textTest('bytearray(b"tea")')],
      selection: 'tests/test_text_type.py',
    },
    sham: {
      kind: 'dead code',
      source: [
        after(
          UTILS,
          '    return str(val)\n',
          '    if isinstance(val, bytearray):\n        return val.decode()\n',
        ),
      ],
      tests: [textTest('bytes(bytearray(b"tea"))')],
    },
    breaking: {
      source: [edit(UTILS, 'isinstance(val, bytes)', 'isinstance(val, bytearray)')],
      selection: 'tests/test_deserialization.py',
      broken: ['test_string_field'],
    },
  },
]);
