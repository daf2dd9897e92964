"""Runs the `discount` of one of the manual's examples through its SDK's own loop, with a scripted model.

Each function returns the tool's parameters as the model sees them, and what the model is told after each call.
"""

import asyncio
import json

from gatehouse import use_session

CALLS = {"call-1": {"order": "A-1", "amount": 20}, "call-2": {"order": "A-1", "amount": 500}}


def agents(discount):
    from agents import Agent, Model, ModelResponse, RunConfig, Runner, Usage
    from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseOutputText

    done = ResponseOutputText(type="output_text", text="Done.", annotations=[])
    turns = [
        *(
            ResponseFunctionToolCall(type="function_call", name="discount", call_id=call, arguments=json.dumps(given))
            for call, given in CALLS.items()
        ),
        ResponseOutputMessage(type="message", id="m", role="assistant", status="completed", content=[done]),
    ]

    class Scripted(Model):
        stream_response = None

        async def get_response(self, *args, **kwargs):
            return ModelResponse(output=[turns.pop(0)], usage=Usage(), response_id=None)

    agent = Agent(name="clerk", model=Scripted(), tools=[discount])
    with use_session("chat-7"):
        result = asyncio.run(Runner.run(agent, "Give a discount.", run_config=RunConfig(tracing_disabled=True)))
    told = [item.output for item in result.new_items if item.type == "tool_call_output_item"]
    return [list(discount.params_json_schema["properties"]), *told]


def langchain(discount):
    from langchain.agents import create_agent
    from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    class Scripted(GenericFakeChatModel):
        def bind_tools(self, *args, **kwargs):
            return self

    turns = [
        AIMessage("", tool_calls=[{"name": "discount", "id": call, "args": given}]) for call, given in CALLS.items()
    ]
    agent = create_agent(Scripted(messages=iter([*turns, "Done."])), [discount])
    messages = agent.invoke({"messages": ["Give a discount."]}, {"configurable": {"thread_id": "chat-7"}})["messages"]
    return [list(discount.args), *(message.content for message in messages if message.type == "tool")]
