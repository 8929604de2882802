// The CLI's bundle keeps the named exports of these CommonJS packages only through a static import.
export { HttpProxyAgent } from 'http-proxy-agent';
export { HttpsProxyAgent } from 'https-proxy-agent';
