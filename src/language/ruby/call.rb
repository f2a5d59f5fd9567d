# frozen_string_literal: true

# Loads a submission, and runs the code on standard input beside it.
module Ojgrade
  # Tells ojgrade that the program read its input while it loaded.
  ASKED = 87

  # Whatever it prints meanwhile is dropped.
  #: (String) -> void
  def self.load_quietly(path)
    stdout = $stdout.dup
    $stdout.reopen(File::NULL, 'w')
    load path
  rescue SystemExit
    # What it has defined by then can be called.
  rescue StandardError => e
    raise unless File.binread(path).match?(/\b(gets|readlines?|STDIN|stdin)\b/)

    warn e.full_message(highlight: false)
    exit ASKED
  ensure
    $stdout.reopen(stdout)
  end

  #: () -> void
  def self.run
    code = $stdin.read
    $stdin.reopen(File::NULL)
    load_quietly(File.expand_path(ARGV.shift))
    setup = File.join(__dir__, 'setup')
    load setup if File.exist?(setup)
    value = TOPLEVEL_BINDING.eval(code, '<input>')
    puts value.is_a?(String) ? value : value.inspect unless value.nil?
  end
end

Ojgrade.run
