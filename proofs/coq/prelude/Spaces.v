(** Every finite probability space obeys the three laws of expectation. *)

Require Import List Lra.
From Banditproof Require Import Language.
Import ListNotations.

(** The mean of X over a list of outcomes, each with its chance. *)
Definition mean {T : Type} (chances : list (T * real)) (X : T -> real) : real :=
  fold_right (fun chance rest => snd chance * X (fst chance) + rest) 0 chances.

Lemma mean_constant T (chances : list (T * real)) c : mean chances (fun _ => c) = c * mean chances (fun _ => 1).
Proof. induction chances as [| chance rest IH]; simpl; [| rewrite IH]; ring. Qed.

Lemma mean_linear T (chances : list (T * real)) c X Y :
  mean chances (fun omega => c * X omega + Y omega) = c * mean chances X + mean chances Y.
Proof. induction chances as [| chance rest IH]; simpl; [| rewrite IH]; ring. Qed.

Lemma mean_nonnegative T (chances : list (T * real)) X :
  Forall (fun chance => 0 <= snd chance) chances -> (forall omega, 0 <= X omega) -> 0 <= mean chances X.
Proof. intros signs above. induction signs as [| chance]; simpl; [lra |]. specialize (above (fst chance)). nra. Qed.

Definition finite_space {T : Type} (some : T) (chances : list (T * real))
  (signs : Forall (fun chance => 0 <= snd chance) chances) (total : mean chances (fun _ => 1) = 1) : Space.
Proof.
  refine {| outcome := T; some_outcome := some; E := mean chances; Integrable := fun _ => True |}.
  - intro c. split; [trivial |]. rewrite mean_constant, total. ring.
  - intros c X Y _. split; [trivial | apply mean_linear].
  - intros X Y [_ between]. split; [trivial |]. apply mean_nonnegative; [assumption | apply between].
Defined.

(** It serves a proof that speaks of chance although its theorem does not. *)
Definition certainty : Space.
Proof. apply (finite_space tt [(tt, 1)]); [constructor; [simpl; lra | constructor] | simpl; lra]. Qed.
