# Loaded into every Ruby process of a check, from the folder in which it leaves its records.
# It requires no gem: one that is loaded before Bundler may be of the wrong version.
module FreeCodeListener
  LOG = File.join(__dir__, 'results.jsonl')
  # Set once a runner reports, so that the runners which its tests start do not.
  RUNNER = "FREECODE_RUNNER_#{File.basename(__dir__).gsub(/\W/, '_')}"

  class << self
    def record(entry)
      fields = entry.compact.map { |key, value| %("#{key}":#{value.is_a?(String) ? quoted(value) : value}) }
      @log.syswrite("{#{fields.join(',')}}\n")
    end

    def quoted(text)
      escaped = text.dup.force_encoding('UTF-8').scrub.gsub(/["\\\x00-\x1f]/) { |char| format('\u%04x', char.ord) }
      %("#{escaped}")
    end

    # Whether this reporter is the one of the outermost run.
    def hears?(reporter, runner)
      unless @reporter || ENV[RUNNER]
        @reporter, @process, @log, ENV[RUNNER] = reporter, Process.pid, File.open(LOG, 'a'), runner
        record(started: runner)
      end
      reporter.equal?(@reporter) && @process == Process.pid
    end
  end

  module ForMinitest
    def start(*)
      FreeCodeListener.hears?(self, 'minitest')
      super
    end

    def record(result)
      if FreeCodeListener.hears?(self, 'minitest') && !result.skipped?
        owner = result.respond_to?(:klass) ? result.klass : result.class
        file, = result.source_location if result.respond_to?(:source_location)
        # A spec's number shifts when another is put before it.
        FreeCodeListener.record(test: "#{owner}##{result.name.sub(/\Atest_\d{4}_/, '')}", passed: !!result.passed?, file: file)
      end
      super
    end

    def report(*)
      FreeCodeListener.record(ended: 0) if FreeCodeListener.hears?(self, 'minitest')
      super
    end
  end

  module ForRSpec
    def start(*)
      FreeCodeListener.hears?(self, 'rspec')
      super
    end

    { example_passed: true, example_failed: false }.each do |event, passed|
      define_method(event) do |example|
        if FreeCodeListener.hears?(self, 'rspec')
          name = example.full_description.sub(/example at \S+\z/, '').strip
          FreeCodeListener.record(test: name, passed: passed, file: example.metadata[:rerun_file_path])
        end
        super(example)
      end
    end

    def notify_non_example_exception(error, context)
      if FreeCodeListener.hears?(self, 'rspec')
        file = context[%r{loading (?:\./)?(\S+?)\.?(?:\s|\z)}, 1]
        FreeCodeListener.record(broken: file || context, message: "#{error.class}: #{error.message.lines.first}", file: file)
      end
      super
    end

    def finish(*)
      FreeCodeListener.record(ended: failed_examples.size) if FreeCodeListener.hears?(self, 'rspec')
      super
    end
  end

  LISTENERS = { 'Minitest::CompositeReporter' => ForMinitest, 'RSpec::Core::Reporter' => ForRSpec }
  NAME_OF = Module.instance_method(:name)

  TracePoint.new(:class) do |point|
    listener = LISTENERS[NAME_OF.bind(point.self).call]
    point.self.prepend(listener) if listener
  end.enable
end
