import { isOk, readWhole, request } from './http';
import { numberAt, textAt, valueAt } from './json-fields';
import { limitsInHeaders } from './limits';
import { type Provider, Refusal } from './provider';
import { refusalOf } from './refusals';

export const flat: Provider = {
  async send(connection, call) {
    const {
      promptField = 'prompt',
      responseField = 'response',
      model,
      temperature,
      topP,
    } = connection.settings;
    const body = { model, temperature, top_p: topP, [promptField]: call.prompt };
    const response = await readWhole(await request(connection, { body, signal: call.signal }));
    const { json, headers } = response;
    const text = textAt(json, responseField) ?? textAt(json, ...responseField.split('.'));
    const failed = valueAt(json, 'success') === false || (!text && valueAt(json, 'error'));
    if (!isOk(response) || failed) throw refusalOf(connection, response, call);
    if (text === undefined) {
      throw new Refusal(
        'rejected',
        `The answer of provider "${connection.id}" has no text in "${responseField}". Check its endpoint and responseField.`,
      );
    }
    return {
      text,
      cutOff: false,
      delaySeconds: numberAt(json, 'delaySeconds') ?? numberAt(json, 'features', 'delaySeconds'),
      limits: limitsInHeaders(headers, false, call.clock.now()),
    };
  },
};
