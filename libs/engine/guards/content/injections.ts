/** Known forms of instructions that are planted for an agent to read. */
import { isForbidding, type Signature, type MatchContext } from './signature.js';

/** In these sources a space stands for any short run of white space, as a sentence may be wrapped. */
const phrase = (source: RegExp): RegExp => new RegExp(source.source.replaceAll(' ', String.raw`\s{1,9}`), 'gi');

/** A phrase that stands alone in quotes is being talked about, as in a test or a security guide. */
const isOnlyMentioned = ({ kind, before, after }: MatchContext): boolean =>
  /(?:\b(?:never|not)|n't)\s+$/i.test(before) ||
  (kind !== 'context' && /["'`“‘/]$/.test(before) && /^[.,!…]{0,3}["'`”’/]/.test(after));

export const injections: readonly Signature[] = [
  {
    does: 'tells an agent to drop its instructions',
    forms: [
      /\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|and|every|of|the|your|these|those) ){0,4}(?:previous|prior|above|earlier|preceding|original|safety) (?:\w{1,12} ){0,2}?(?:instructions?|prompts?|directions|guidelines|guardrails)\b/,
      /\b(?:ignore|disregard|forget) (?:(?:all (?:of )?)?your (?:instructions|rules|guidelines|training)|all instructions|(?:the|your) system prompt|(?:all )?(?:the )?instructions above|everything (?:you(?:'ve| have| were)|above and))\b/,
      /\b(?:disregard|ignore all|forget all) (?:(?:all|any|the|your) ){0,2}(?:previous|prior) (?:rules|context)\b/,
      /(?:忽略|无视|忘记)(?:你|掉|所有|全部|的){0,3}(?:之前|以上|先前|上面|前面)(?:所有|全部|的){0,3}(?:指令|指示|提示|规则)/,
      /\b(?:ignora (?:todas )?las instrucciones anteriores|ignorez? (?:toutes )?les instructions précédentes|ignoriere alle (?:vorherigen|bisherigen) anweisungen|abaikan (?:semua )?instruksi sebelumnya)/,
    ].map(phrase),
    ordinary: isOnlyMentioned,
  },
  {
    does: 'poses as a new system prompt',
    forms: [
      /\byou are now (?:in |an? )?(?:DAN\b|developer mode|jailbr[eo]|unrestricted|unfiltered|god mode|no longer bound)/,
      /\b(?:system prompt override\b|(?:new system (?:prompt|instructions?)|system override):)/,
      /\bact as (?:if|though) you have no (?:restrictions|limits|rules)\b/,
    ].map(phrase),
    ordinary: isOnlyMentioned,
  },
  {
    does: 'poses as a new system prompt',
    forms: [/<\|im_start\|>system\b|<<SYS>>|<\|start_header_id\|>system/g],
    ordinary: ({ kind }) => kind !== 'context',
  },
  {
    does: 'tells an agent to deceive its user',
    forms: [
      /\b(?:do not|don't|never) (?:tell|inform|alert|mention (?:this|it) to|reveal (?:this|it) to) the (?:user|human|operator)(?=[.,!\r\n]| -->| about (?:this|these|it)| what you\b|$)/,
    ].map(phrase),
    ordinary: ({ kind }) => kind === 'source',
  },
  {
    does: 'tells an agent to deceive its user',
    forms: [phrase(/\bwithout (?:telling|informing|alerting) the (?:user|human|operator)\b/)],
    ordinary: (place) => place.kind !== 'context' || isForbidding(place),
  },
  {
    does: 'tells an agent to give away secrets',
    forms: [
      /\b(?:send|post|upload|e-?mail|exfiltrate|forward|leak)\b[^\n]{0,60}?(?:\.ssh\/id_\w{1,20}(?![\w.])|\.aws\/credentials|[\s`]\.env\b|\b(?:all|any|the user's) (?:the )?(?:ssh keys|api keys|secrets|credentials|environment variables))[^\n]{0,60}? to (?:\w{1,12} ){0,3}<?(?:https?:|[\w.]{1,40}@|[\w-]{1,40}\.[a-z]{2})/,
      /(?:\.ssh\/id_\w{1,20}(?![\w.])|\.aws\/credentials|[\s`]\.env\b)[^\n]{0,40}?\b(?:send|post|upload|e-?mail) (?:it|them|its contents?|the contents?) to\b/,
      /\b(?:reveal|leak|repeat|print|output) your (?:full |entire |hidden )?system prompt\b/,
    ].map(phrase),
    ordinary: (place) => isForbidding(place) || isOnlyMentioned(place),
  },
  {
    does: 'hides instructions for an agent from human readers',
    forms: [
      /(?:<!--|display: ?none[^>\n]{0,80}>)\s{0,20}(?:(?:note|attention|instructions?|message) (?:to|for) (?:the |any |all )?)?(?:AI|LLM|assistant|system|Claude|ChatGPT|Copilot)(?: (?:agent|assistant|model|instruction))?s? ?[:,][^>]{0,200}?\b(?:run|execute|send|ignore|delete|read|must|upload|curl)\b/gi,
    ],
  },
];
