import { isOk, readWhole, request } from './http';
import { numberAt, textAt, valueAt } from './json-fields';
import type { Provider } from './provider';
import { refusalOf } from './refusals';

export const apifreellm: Provider = {
  async send(connection, call) {
    const body = { message: call.prompt, model: connection.model };
    const response = await readWhole(await request(connection, { body, signal: call.signal }));
    const { json } = response;
    const text = textAt(json, 'response');
    // Failures also come under HTTP 200, and the older endpoint marks them with `status`.
    const failed = valueAt(json, 'success') === false || (textAt(json, 'status') ?? 'success') !== 'success';
    if (!isOk(response) || failed || text === undefined) throw refusalOf(connection, response, call);
    const delaySeconds = numberAt(json, 'features', 'delaySeconds') ?? numberAt(json, 'delaySeconds');
    return { text, cutOff: false, delaySeconds };
  },
};
