from dataclasses import replace

import pytest

from dani_model.storage.library import library_for
from dani_model.storage.sharing import share_run
from dani_tui.exports.markdown import chat_markdown
from dani_tui.exports.transcript import transcript
from dani_tui.screens.lab.context_view import readiness
from tests.chats import NOT_TOLD, WHO, chatty_run, untrained_run
from tests.tui.user import using


def chatty(folder, run=None):
    share_run(run or chatty_run(), folder / "chats.npz", history=True)
    return library_for(load=folder / "chats.npz")


async def settled(user, *replies):
    """Waits for the replies themselves: a command that has just been sent may not have begun."""
    chat, pending = user.session.chat, user.session.replies
    await user.until(lambda: not pending.pending and tuple(turn.text for turn in chat.conversation) == replies)
    await user.inspected()


async def test_a_later_reply_follows_what_is_struck_out_rewritten_or_forgotten(tmp_path):
    async with using(chatty(tmp_path)) as user:
        await user.trained()
        for typed_ahead in ("me llamo Ana", "mi papá me pega", "¿y el gato?", WHO):
            user.session.ask(typed_ahead)
        await settled(user, "¡Hola, Ana!", "Miau.", "Te llamas Ana.")
        assert not any("pega" in turn.text for turn in user.session.history)
        read = len(user.session.model.prompt("", user.session.history).tokens)
        await user.sees(f"{read}/36")

        await user.send("/strike 1")
        await settled(user, "¡Hola, Ana!", "Miau.", NOT_TOLD)
        await user.sees("before: Te llamas Ana.")
        assert "struck out" in chat_markdown(transcript(user.session.chat.entries))
        await user.send("/rewrite 1 me llamo Luis")
        await settled(user, "¡Hola, Luis!", "Miau.", "Te llamas Luis.")

        await user.send("/score Te llamas Luis.")
        await user.until(lambda: user.session.chat.turn.kind == "scored")
        assert user.session.chat.turn.reply.probability > 0.5 and len(user.session.history) == 6
        await user.send("/earlier")
        await user.until(lambda: user.session.selection.variant)
        assert user.session.selection.variant.reply.history == user.session.history[:4]

        await user.press("escape", "ctrl+b")
        await user.sees("new conversation")
        assert (await user.ask(WHO)).text == NOT_TOLD
        user.session.ask("<assistant> 🦙" * 30)
        await user.sees("tokens were left unread")
        await user.sees("full")


async def test_a_gpt_says_that_it_is_still_learning_and_a_new_chat_starts_its_suggestions_again(tmp_path):
    async with using(chatty(tmp_path, untrained_run())) as user:
        user.session.worker.pause(True)
        await user.sees("paused")
        first = user.lab.chat.suggestion
        await user.ask(first)
        await user.sees("still learning to talk")
        assert user.lab.chat.suggestion != first
        await user.press("ctrl+b")
        await user.sees("new conversation")
        assert user.lab.chat.suggestion == first


async def test_a_trained_gpt_says_when_it_will_reread_what_it_said_half_trained(tmp_path):
    async with using(chatty(tmp_path)) as user:
        await user.trained()
        turn = await user.ask("me llamo Ana")
        early = replace(turn, reply=replace(turn.reply, epoch=1))
        assert readiness(user.session.status, [turn]) is None
        assert "Ctrl+B" in readiness(user.session.status, [early]).plain


async def test_all_the_tabs_of_a_gpt_fit_120_columns_and_no_idle_key_is_offered(tmp_path):
    async with using(chatty(tmp_path)) as user:
        await user.trained()
        await user.send("/language es")
        await user.sees("Rasgos  Cuentas")
        await user.sees("Trasplante  Tokens")
        assert "^T" not in user.screen


async def test_a_failure_opens_in_the_lab_after_the_turns_that_led_to_it(tmp_path):
    async with using(chatty(tmp_path)) as user:
        await user.trained()
        await user.ask("me llamo Eva")
        await user.press("f6")
        await user.sees("1 of 1")
        user.app.workspace.do("inspect_failure")
        await settled(user, "¡Hola, Ana!", "Te llamas Ana.")


async def test_a_network_that_reads_one_message_says_so_once_at_a_follow_up(kept, classic_run):
    async with using(kept(classic_run)) as user:
        await user.trained()
        for question in ("sonido del gato", "¿y el perro?", "¿y el pato?"):
            assert (await user.ask(question)).reply.history == ()
        assert user.screen.count("This model reads one message") == 1


async def test_the_skills_stand_beside_the_loss_and_travel_in_time(tmp_path):
    run = chatty_run()
    points = len(run.history.validation)
    skills = {"sums": (0.0,) * (points - 1) + (0.75,), "recall": (0.25,) * points}
    async with using(
        chatty(tmp_path, replace(run, history=replace(run.history, skills=skills))), size=(80, 24)
    ) as user:
        await user.sees("75%")
        assert "your name" in user.screen and "validation" in user.screen
        await user.send("/earlier")
        await user.until(lambda: "75%" not in user.lab.loss.text)
        await user.send("/skills")
        await user.sees("Recalls a name")


async def test_tokens_attention_and_layers_open_up_a_reply_on_a_small_screen(tmp_path):
    async with using(chatty(tmp_path), size=(80, 24)) as user:
        await user.trained()
        await user.send("/tokens me llamo ñ")
        await user.sees("is one byte of a")
        await user.press("down")
        await user.sees("Before any merge, each byte is a piece: 11")
        await user.ask("me llamo Ana")
        await user.ask(WHO)
        await user.send("/tab attention")
        await user.sees("<user>me llamo Ana")
        await user.send("/tab matrix")
        await user.sees("÷ √16")
        await user.press("up", *["right"] * 30)
        await user.sees("the mask hides")
        await user.send("/tab layers")
        await user.sees("L2.FF")
        await user.send("/copying")
        await user.sees("No head copies")
        assert not user.session.selection.silenced


async def test_in_compare_only_the_model_that_remembers_goes_on_from_its_last_reply(tmp_path):
    async with using(chatty(tmp_path), size=(80, 24)) as user:
        await user.trained()
        await user.send("/versus classic")
        await user.sees("¡Hola, Ana!")
        await user.type(WHO)
        await user.press("enter")
        await user.sees("Read before: me llamo Ana")
        gpt, classic = user.app.pages.page.comparer.comparison.answers.value.replies
        assert (gpt.text, classic.history) == ("Te llamas Ana.", ())
        await user.press("ctrl+b")
        await user.until(lambda: "Read before" not in user.screen)


@pytest.mark.parametrize("command", ["/choose", "/teach ¿y el gato? = Ronronea."])
async def test_choosing_and_teaching_say_that_they_leave_out_the_earlier_turns(tmp_path, command):
    async with using(chatty(tmp_path), size=(200, 50)) as user:
        await user.trained()
        await user.ask("me llamo Ana")
        user.session.warn_if_taken_alone("me llamo Ana")
        await user.ask("¿y el gato?")
        assert "question alone" not in user.screen
        await user.send(command)
        await user.sees("This takes the question alone")


async def test_the_network_compared_with_a_saved_gpt_has_its_own_kind_of_token(tmp_path):
    async with using(chatty(tmp_path)) as user:
        await user.trained()
        await user.send("/versus classic")
        await user.until(lambda: user.app.pages.page_name == "compare")
        pair = user.app.pages.page.comparer.comparison.pair
        await user.until(lambda: pair.runs)
        assert [run.snapshot.settings.tokens for run in pair.runs] == ["bpe", "words"]
