/** The services that a released store's channels and policies name, all mocked by one server. */
import type { Received } from '../mocks/mock-server.js';

const rating = JSON.stringify({ risk: 'low', assessment: 'Only a build folder.' });

/** A Telegram group that has become a supergroup. */
export const supergroupFrom = -99;

export function mockServices({ path, json }: Received) {
  if (path.startsWith('/slack')) return { body: { ok: true, channel: json.channel, ts: '1.1' } };
  if (Number(json?.chat_id) === supergroupFrom)
    return { status: 400, body: { ok: false, parameters: { migrate_to_chat_id: -1099 } } };
  if (path.startsWith('/telegram')) return { body: { ok: true, result: { message_id: 1 } } };
  if (path.startsWith('/model')) return { body: { choices: [{ message: { content: rating } }] } };
  return { status: 410 };
}

export const mockServiceSettings = ({ url }: { url: string }) => ({
  GATEHOUSE_PUBLIC_URL: 'https://gate.example.com',
  GATEHOUSE_SLACK_API_URL: `${url}/slack`,
  GATEHOUSE_TELEGRAM_API_URL: `${url}/telegram`,
  GATEHOUSE_MODEL_URL: `${url}/model`,
  GATEHOUSE_MODEL_NAME: 'test-only',
});
