# frozen_string_literal: true

# Loads a submission, makes the calls on standard input beside it, and writes the value back there.
class OjgradeCall
  # Tells ojgrade that the program read its input while it loaded.
  ASKED = 87
  DEEPEST = 200

  def initialize
    require 'set' if input.include?('e0 ')
    @channel = IO.for_fd($stdin.fcntl(0, 3), 'wb')
    @channel.sync = true
    $stdin.reopen(File::NULL)
    @at = 2
    @known = Object.constants
  end

  def run
    load_quietly(File.expand_path(ARGV.shift.to_s))
    setup = File.join(__dir__.to_s, 'setup')
    load setup if File.exist?(setup)
    value = input[1] == 'L' ? evaluate : TOPLEVEL_BINDING.eval(text_at(input.size - 2), '<input>')
    @channel.write(written(value))
    @channel.write("\n#{value.is_a?(String) ? value : value.inspect}\n") if input[0] == 'T' && !value.nil?
  end

  private

  def input
    @input ||= $stdin.binmode.read
  end

  # Whatever it prints meanwhile is dropped.
  def load_quietly(path)
    stdout = $stdout.dup
    $stdout.reopen(File::NULL, 'w')
    load path
  rescue SystemExit
    # What it has defined by then can be called.
  rescue StandardError => e
    raise unless File.binread(path).match?(/\b(gets|readlines?|STDIN|stdin)\b/)

    warn e&.full_message(highlight: false)
    exit ASKED
  ensure
    $stdout.reopen(stdout) if stdout
  end

  def text_at(length)
    @at += length
    input.byteslice(@at - length, length).to_s.force_encoding('UTF-8')
  end

  def count
    text_at(input.index(' ', @at).to_i + 1 - @at).to_i
  end

  # Of the next node in a tree of literal calls.
  def evaluate(depth = 0)
    kind = text_at(1)
    text = text_at(count)
    parts = Array.new(count) { evaluate(depth + 1) }
    @is_statement = depth == 1
    case kind
    when 'b' then text == '1'
    when 'i' then text.to_i
    when 'd' then { 'NaN' => Float::NAN, 'Infinity' => 1 / 0.0, '-Infinity' => -1 / 0.0 }.fetch(text) { text.to_f }
    when 's' then text
    when 'l' then parts
    when 'e' then parts.to_set
    when 'm' then parts.to_h
    when 'v' then TOPLEVEL_BINDING.local_variable_get(:"_#{text}")
    when '=' then TOPLEVEL_BINDING.local_variable_set(:"_#{text}", parts.first).then { nil }
    when 'c' then callee(text).then { |found| call(found[0], found[1], text, parts) }
    when '.' then call(parts.shift, text, text, parts)
    else parts.last
    end
  end

  # A method of the top level, a class, or a method of the one class that has it.
  def callee(name)
    constants = Object.constants.reject { |constant| @known.include?(constant) || Object.autoload?(constant) }
    classes = constants.map { |constant| Object.const_get(constant) }.grep(Module)
    named = classes.find { |one| one.name == name }
    return [named, 'new'] if named

    owners = classes.select { |one| (one.singleton_methods + one.instance_methods(false)).include?(name.to_sym) }
    return [TOPLEVEL_BINDING.receiver, name] if owners.size != 1 || own_function?(name)

    owner = owners.fetch(0)
    return [owner, name] if owner.singleton_methods.include?(name.to_sym)

    [owner.is_a?(Class) ? owner.new : Object.new.extend(owner), name]
  end

  def own_function?(name)
    Object.private_instance_methods(false).include?(name.to_sym)
  end

  def call(object, method, name, given)
    @channel.write("?#{name}") unless object.respond_to?(method, true)
    target = method == 'new' ? object.instance_method(:initialize) : object.method(method)
    # A case that uses nothing else of the submission's means its `format`, and not Ruby's.
    @has_used_own ||= target.owner != Kernel
    missing(name) if !@has_used_own && @is_statement
    kinds = target.parameters.map(&:first)
    unless given.size >= kinds.count(:req) && (kinds.include?(:rest) || given.size <= kinds.size)
      @channel.write("?#{name}\ndef #{target.name}(#{target.parameters.map(&:last).join(', ')})")
    end
    object.__send__(method, *given)
  end

  def missing(name)
    @channel.write("?#{name}")
    abort "undefined method `#{name}'"
  end

  def written(value)
    catch(:too_deep) { "=#{literal(value, 0)}" } || '!'
  end

  def literal(value, depth)
    return 'null' if value.nil?
    return value.to_s if [Integer, Float, TrueClass, FalseClass].include?(value.class)
    return printed(value) unless value.is_a?(Array) || value.is_a?(Hash) || (defined?(Set) && value.is_a?(Set))

    throw :too_deep if depth >= DEEPEST

    inner = ->(item) { literal(item, depth + 1) }
    return "{#{value.map { |pair| pair.map(&inner).join(':') }.join(',')}}" if value.is_a?(Hash)

    "#{value.is_a?(Array) ? 'array' : 'set'}([#{value.map(&inner).join(',')}])"
  end

  def printed(value)
    text = value.to_s.dup.force_encoding('UTF-8').scrub
    return "object(\"#{value.class}\")" if !value.is_a?(String) && text.match?(/\A#<.*:0x\h+/)

    "\"#{text.gsub(/["\\\n]/, '"' => '\\"', '\\' => '\\\\', "\n" => '\\n')}\""
  end
end

OjgradeCall.new.run
