/** What a checkout's package exports, with each type written as a JSON Schema that can also describe a function. */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import ts from 'typescript';
import { readJson } from '../programs.js';
import type { Schema } from './schema-breaks.js';

const { TypeFlags, SymbolFlags } = ts;

const primitives = [
  [TypeFlags.StringLike, 'string'],
  [TypeFlags.NumberLike, 'number'],
  [TypeFlags.BooleanLike, 'boolean'],
  [TypeFlags.Null, 'null'],
  [TypeFlags.Undefined | TypeFlags.Void, 'undefined'],
] as const;

/** Users only pass these from one function to the next, so what they hold may change. */
const handles = ['Policy', 'PolicySpec', 'Guards', 'CompiledLayer'];

/** Users are given these and hand them back unchanged, so as a parameter they may gain required members. */
const handedBack = ['Decision', 'Approval', 'Problem', 'ProblemDocument'];

class TypeWriter {
  private readonly open = new Set<ts.Type>();
  private parameterDepth = 0;

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly exported: Map<ts.Type, string>,
  ) {}

  /** An exported type is referred to by its name. */
  mention(type: ts.Type): Schema {
    const name = this.exported.get(type);
    if (!name) return this.define(type);
    return this.parameterDepth > 0 && handedBack.includes(name) ? { type: 'object' } : { $ref: `#/types/${name}` };
  }

  define(type: ts.Type): Schema {
    const { checker } = this;
    if (type.flags & TypeFlags.Boolean) return { type: 'boolean' };
    if (type.isUnion()) return this.union(type.types);
    if (type.isStringLiteral() || type.isNumberLiteral()) return { enum: [type.value] };
    if (type.flags & TypeFlags.BooleanLiteral) return { enum: [type === checker.getTrueType()] };
    const primitive = primitives.find(([flags]) => type.flags & flags);
    if (primitive) return { type: primitive[1] };
    if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection)) || this.open.has(type)) return {};
    this.open.add(type);
    const schema = this.object(type);
    this.open.delete(type);
    return schema;
  }

  private union(types: readonly ts.Type[]): Schema {
    const members = types.map((type) => this.mention(type));
    const values = members.flatMap((member) => member.enum ?? []);
    const anyOf = [...(values.length > 0 ? [{ enum: values }] : []), ...members.filter((member) => !member.enum)];
    return anyOf.length === 1 ? anyOf[0] : { anyOf };
  }

  private object(type: ts.Type): Schema {
    const { checker } = this;
    const declared = type.getSymbol();
    if (checker.isArrayLikeType(type)) return { type: 'array', items: this.mention(type.getNumberIndexType()!) };
    if (declared?.name === 'Promise') return { type: 'promise', items: this.mention(checker.getAwaitedType(type)!) };
    const [signature] = [...type.getCallSignatures(), ...type.getConstructSignatures()];
    if (signature) return this.function(signature);
    const isForeign = declared?.declarations?.some(isInstalled);
    const isNamed = declared && declared.flags & (SymbolFlags.Interface | SymbolFlags.Class);
    if ((isNamed && isForeign) || handles.includes(declared?.name ?? '')) return { type: 'object' };

    const members = type.getProperties().filter(isPublic);
    const values = type.getStringIndexType();
    return {
      type: 'object',
      properties: Object.fromEntries(members.map((member) => [member.name, this.valueOf(member, isOptional(member))])),
      required: members.filter((member) => !isOptional(member)).map(({ name }) => name),
      ...(values && { additionalProperties: this.mention(values) }),
    };
  }

  /** The parameters are an object whose members are named by position. */
  private function(signature: ts.Signature): Schema {
    this.parameterDepth++;
    const parameters = signature.parameters.map((parameter, index) => {
      const optional = this.checker.isOptionalParameter(parameter.valueDeclaration as ts.ParameterDeclaration);
      return { name: String(index + 1), optional, schema: this.valueOf(parameter, optional) };
    });
    this.parameterDepth--;
    return {
      type: 'function',
      parameters: {
        type: 'object',
        properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
        required: parameters.filter(({ optional }) => !optional).map(({ name }) => name),
      },
      returns: this.mention(signature.getReturnType()),
    };
  }

  private valueOf(symbol: ts.Symbol, optional: boolean): Schema {
    const type = this.checker.getTypeOfSymbol(symbol);
    if (!optional || !type.isUnion()) return this.mention(type);
    return this.union(type.types.filter(({ flags }) => !(flags & TypeFlags.Undefined)));
  }
}

const isInstalled = (node: ts.Node) => node.getSourceFile().fileName.includes('/node_modules/');
const isOptional = ({ flags }: ts.Symbol) => Boolean(flags & SymbolFlags.Optional);
const isPublic = ({ name, valueDeclaration: node }: ts.Symbol) =>
  !name.startsWith('#') &&
  !(node && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier);

function describeModule(checker: ts.TypeChecker, source: ts.SourceFile, loaded: string[]) {
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(source)!).map((symbol) => ({
    name: symbol.name,
    target: symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
  }));
  const types = symbols
    .filter(({ target }) => target.flags & SymbolFlags.Type)
    .map(({ name, target }) => ({ name, type: checker.getDeclaredTypeOfSymbol(target) }));
  const structured = types.filter(({ type }) => type.flags & TypeFlags.StructuredType);
  const writer = new TypeWriter(checker, new Map(structured.map(({ name, type }) => [type, name])));
  const values = symbols.filter(({ name }) => loaded.includes(name));
  // A constant such as the engine's version may change its value.
  const typeOf = (value: ts.Symbol) => checker.getBaseTypeOfLiteralType(checker.getTypeOfSymbol(value));
  return {
    values: Object.fromEntries(values.map(({ name, target }) => [name, writer.mention(typeOf(target))])),
    types: Object.fromEntries(types.map(({ name, type }) => [name, writer.define(type)])),
  };
}

/** In a process of its own, because this one resolves the project's imports to their source. */
function namesIn(module: string) {
  const args = ['--print', 'Object.keys(require(process.argv[1])).join()', module];
  return execFileSync(process.execPath, args, { encoding: 'utf8' }).trim().split(',');
}

/** By entry point. The values are those that the built module has; their types are read from the source that it was built from. */
export function exportedTypes(checkout: string) {
  const entries = Object.entries<any>(readJson(checkout, 'package.json').exports).filter(([, { types }]) => types);
  const sourceOf = (types: string) => join(checkout, types.replace(/^\.\/dist\/(.*)\.d\.ts$/, '$1.ts'));
  const { options } = ts.parseJsonConfigFileContent(readJson(checkout, 'tsconfig.json'), ts.sys, checkout);
  const program = ts.createProgram(
    entries.map(([, { types }]) => sourceOf(types)),
    options,
  );
  const described: Record<string, ReturnType<typeof describeModule>> = {};
  for (const [name, { types, default: built }] of entries) {
    const loaded = namesIn(join(checkout, built));
    described[name] = describeModule(program.getTypeChecker(), program.getSourceFile(sourceOf(types))!, loaded);
  }
  return described;
}
