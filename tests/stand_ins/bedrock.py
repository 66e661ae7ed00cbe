"""`Converse` and `InvokeModel` of botocore's service model, with Titan's embeddings."""

import json
import re
from base64 import b64decode
from urllib.parse import unquote

from tests.stand_ins.server import CUT_OFF, KEY, Asked, ModelServer, Response

ERRORS = {
    400: "ValidationException",
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    429: "ThrottlingException",
    503: "ServiceUnavailableException",
}
MAX_PICTURE_BYTES = 3_750_000


class BedrockServer(ModelServer):
    @property
    def settings(self):
        return {"kind": "bedrock", "url": self.url, "region": "eu-west-1", "model": "stand-in:0"}

    def error(self, status):
        return Response(status, {"message": "SECRET"}, {"x-amzn-ErrorType": ERRORS[status]})

    def respond(self, request, failure):
        signature = rf"AWS4-HMAC-SHA256 Credential={KEY}/\d+/eu-west-1/bedrock/aws4_request"
        if not re.match(signature, request.headers.get("authorization", "")):
            return self.error(403)
        if not (route := re.fullmatch(r"/model/([^/]+)/(converse|invoke)", request.path)):
            return self.error(404)
        body = json.loads(request.body)
        if route[2] == "converse":
            return self._converse(unquote(route[1]), body, failure)
        text = body["inputText"]
        return Response(
            200, {"embedding": self.vector(text), "inputTextTokenCount": len(text.split())}
        )

    def _converse(self, model, body, failure):
        (message,) = body["messages"]
        parts = message["content"]
        pictures = [b64decode(p["image"]["source"]["bytes"]) for p in parts if "image" in p]
        if any(len(picture) > MAX_PICTURE_BYTES for picture in pictures):
            return self.error(400)
        text = "".join(part.get("text", "") for part in parts)
        content = self.write(Asked(model, body["system"][0]["text"], text, pictures, body), failure)
        reply = {
            "output": {"message": {"role": "assistant", "content": [{"text": content}]}},
            "stopReason": "max_tokens" if failure == CUT_OFF else "end_turn",
            "usage": {
                "inputTokens": self.input_tokens,
                "outputTokens": self.output_tokens,
                "totalTokens": self.input_tokens + self.output_tokens,
            },
            "metrics": {"latencyMs": 1},
        }
        return Response(200, reply)
