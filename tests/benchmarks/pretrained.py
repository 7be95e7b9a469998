"""SmolLM2-135M-Instruct in Dani, beside `transformers`: python -m tests.benchmarks.pretrained [PART ...]

The first run downloads it. POSIX only.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import dani_model
from dani_model.data.sequences import Batch
from dani_model.explain.patching import patch_question
from dani_model.explain.prediction import predict
from dani_model.explain.removal import word_effects
from dani_model.inference.generation import generate
from dani_model.pretrained.hub import folder_of
from dani_model.pretrained.offers import TUNED
from dani_model.pretrained.weights import published_weights
from dani_model.tokenizers.roles import Role, Turn
from tests.benchmarks.app import UNSEEN, moving, p95
from tests.benchmarks.terminal import LEFT, RIGHT, Terminal
from tests.published import write_model

PROMPTS = Path(__file__).with_name("prompts.txt").read_text("utf-8").splitlines()
COMPARED = 24  # tokens of each greedy reply
TIMED = 65
STORY = "Write a long story about a lighthouse keeper."
SIXTY = "What is the capital of Peru? Tell me also a little about its history, its food and its people, please."
FIRST_TOKEN = """
import sys, torch, transformers as t
words = t.AutoTokenizer.from_pretrained(sys.argv[1])
model = t.AutoModelForCausalLM.from_pretrained(sys.argv[1])
read = words.apply_chat_template([dict(role="user", content="hola")], add_generation_prompt=True, return_tensors="pt")
print(model.generate(**read, max_new_tokens=1), flush=True)
"""

clock = time.perf_counter


def processor_time():
    return sum(os.times()[:4])


def seconds(work):
    began = clock()
    work()
    return clock() - began


@cache
def smol():
    return dani_model.load_pretrained(TUNED).language_model


def peer(folder, dtype="float32"):
    import torch
    import transformers

    torch.set_grad_enabled(False)
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=getattr(torch, dtype))
    return model, transformers.AutoTokenizer.from_pretrained(folder)


def read_by_peer(tokenizer, question, history=()):
    messages = [{"role": role.name.lower(), "content": text} for role, text in (*history, (Role.USER, question))]
    return tokenizer.apply_chat_template(messages, add_generation_prompt=True, return_tensors="pt")


def agree(name, model, folder, prompts):
    """Every fifth prompt follows another turn. The logits are those of every token of the reply."""
    theirs, tokenizer = peer(folder)
    same, gap = 0, 0.0
    for number, question in enumerate(prompts):
        history = (Turn(Role.USER, "Me llamo Ana."), Turn(Role.ASSISTANT, "¡Hola, Ana!")) * (number % 5 == 4)
        reply = generate(model, question, history=history, more=COMPARED)
        read, written = [each.token for each in reply.prompt.tokens], [each.id for each in reply.tokens]
        options = {"max_new_tokens": COMPARED, "output_logits": True, "return_dict_in_generate": True}
        other = theirs.generate(**read_by_peer(tokenizer, question, history), do_sample=False, **options)
        if other.sequences[0].tolist() == model.vocabulary.ids_of(read) + written:
            same += 1
            logits = model.network.forward(Batch.of(model.vocabulary, [read], [written])).logits
            gap = max(gap, np.abs(logits - np.concatenate(other.logits)).max())
    print(f"| {name} | {same} of {len(prompts)} with the same tokens | logits within {gap:.1e} |", flush=True)


def agreement(_):
    agree(TUNED, smol(), folder_of(TUNED), PROMPTS)


def families(_):
    with tempfile.TemporaryDirectory() as temporary:
        for family in ("llama", "qwen2", "qwen3"):
            for tied in (True, False):
                folder = write_model(Path(temporary, f"{family}-{tied}"), family, tied=tied, shards=2)
                model = dani_model.load_pretrained(folder).language_model
                agree(f"random {family}, {'tied' if tied else 'separate'} output", model, folder, PROMPTS[:4])
        own, folder = dani_model.train(model="gpt", conversations=2000, epochs=1), Path(temporary, "own")
        own.export_hugging_face(folder)
        agree("Dani's GPT, exported", own.language_model, folder, PROMPTS)


def rate(write):
    """Tokens a second after the first, at the best of three tries."""
    write(2)
    first, all_ = (min(seconds(lambda count=count: write(count)) for _ in range(3)) for count in (1, TIMED))
    return (TIMED - 1) / (all_ - first)


def speed(arguments):
    import torch

    def ours(count):
        assert len(generate(smol(), STORY, more=count).tokens) == count

    smol()
    with threadpool_limits(arguments.threads):
        own = rate(ours)
    print(f"| Dani, float32 | {own:.1f} tokens/s |", flush=True)
    torch.set_num_threads(arguments.threads)
    for dtype in ("float32", "bfloat16"):
        model, tokenizer = peer(folder_of(TUNED), dtype)
        read = read_by_peer(tokenizer, STORY)
        other = rate(
            lambda n, m=model, read=read: m.generate(**read, do_sample=False, min_new_tokens=n, max_new_tokens=n)
        )
        print(f"| transformers, {dtype} | {other:.1f} tokens/s | Dani is {own / other:.2f}x |", flush=True)
    for kind in ("F32", "F16") if arguments.llama_bench else ():
        with tempfile.TemporaryDirectory() as folder:
            command = [arguments.llama_bench, "-m", write_gguf(Path(folder, "model.gguf"), kind), "-p", "0", "-r", "1"]
            command += ["-t", str(arguments.threads), "-n"]
            other = rate(lambda n, c=command: subprocess.run([*c, str(n)], check=True, capture_output=True))
        print(f"| llama.cpp, {kind} | {other:.1f} tokens/s | Dani is {own / other:.2f}x |", flush=True)


def write_gguf(file, kind):
    """Enough for llama-bench, which feeds random ids: no tokenizer."""
    import gguf

    config, writer, stored = smol().network.config, gguf.GGUFWriter(file, "llama"), gguf.GGMLQuantizationType[kind]
    writer.add_block_count(config.layers)
    writer.add_context_length(config.context)
    writer.add_embedding_length(config.width)
    writer.add_feed_forward_length(config.neurons)
    writer.add_head_count(config.heads)
    writer.add_head_count_kv(config.kv_heads)
    writer.add_layer_norm_rms_eps(config.norm_epsilon)
    writer.add_vocab_size(config.vocabulary)
    writer.add_tokenizer_model("none")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.layers)
    for name, weight in published_weights(smol().network.weights, config).items():
        options = {"raw_dtype": stored} if weight.ndim == 2 else {}
        weight = gguf.quantize(weight, stored) if options else weight
        writer.add_tensor(names.get_name(name, (".weight",)), weight, **options)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return file


def until_output(command):
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, *command], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.read(1)
        return time.perf_counter() - began


def start(_):
    commands = {
        "dani ask": ["-m", "dani_tui", "ask", "--pretrained", TUNED, "--max-tokens", "1", "hola"],
        "transformers": ["-c", FIRST_TOKEN, folder_of(TUNED)],
    }
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed Dani is compiled, as the other is
    own, other = (min(until_output(command) for _ in range(3)) for command in commands.values())
    print(f"| Command to first token | {own:.2f} s | transformers {other:.2f} s | {other / own:.1f}x |", flush=True)


def inspecting(_):
    """On one BLAS thread, as the app has it on two cores."""
    model = smol()
    with threadpool_limits(1):
        reply = generate(model, SIXTY, more=20)
        index = 60 - len(reply.prompt.tokens)
        cold = seconds(lambda: predict(model, reply, len(reply.tokens) - 1))
        warm = max(seconds(lambda at=at: predict(model, reply, at)) for at in range(len(reply.tokens)))
        print(f"| A token to its trace | {warm:.3f} s | the first in a reply, {cold:.2f} s |")
        seen, shown = predict(model, reply, index), []
        began = clock()
        removal = seconds(lambda: word_effects(seen, lambda *_: shown.append(clock() - began)))
        print(f"| Removal over 60 tokens | {removal:.2f} s | first of {len(shown)} parts at {shown[0]:.2f} s |")
        patching = seconds(lambda: patch_question(model, PROMPTS[0], PROMPTS[0].replace("Peru", "Chile"), 6))
        print(f"| Patching Peru with Chile | {patching:.1f} s |", flush=True)


def app(_):
    with tempfile.TemporaryDirectory() as home, Terminal(home, "--pretrained", TUNED) as terminal:
        assert terminal.watch(60, "unpleasant")
        terminal.answer(f"{STORY}\r", "Esc stops")
        keys = []
        while len(keys) < 40:
            keys.append(terminal.answer(*[UNSEEN[len(keys) % len(UNSEEN)]] * 2))
            terminal.send("\x7f", random.uniform(0.02, 0.06))
        print(f"| Keys while it writes, p95 | {p95(keys)} | median {1000 * statistics.median(keys):.0f} ms |")
        assert terminal.watch(120, "as published")
        terminal.send("/tab sums\r", 3)
        moves = moving(terminal, (RIGHT, LEFT), (" of 256", " of 256"))
        print(f"| A token to its inspector, p95 | {p95(moves)} |")
        for command in ("/tab attention", "/tab units", "/silence", "/tab words", "/word cat"):
            for keys in ("/", f"{command[1:]}\r"):
                terminal.send(keys, 4 if keys != "/" else 0.3)
        print(f"| Peak memory, every view of a long reply | {terminal.megabytes('VmHWM') * 1.048576:.0f} MB |")


PARTS = {part.__name__: part for part in (inspecting, agreement, families, speed, start, app)}


def main():
    global clock
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for the speed of writing")
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine, with --threads 1")
    parser.add_argument("--llama-bench", help="the path of llama.cpp's program")
    arguments = parser.parse_args()
    clock = processor_time if arguments.processor_time else clock
    if not folder_of(TUNED):
        smol()
    for name in arguments.parts:
        PARTS[name](arguments)


if __name__ == "__main__":
    main()
