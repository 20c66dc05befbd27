(** The words in which the statements are written. To know what a theorem says, read this file and Definitions.v.
    Phi is defined in Gaussian.v. *)

Require Export Reals.
Require Import Lra ClassicalDescription.
From Banditproof Require Export Gaussian.
Open Scope R_scope.

(** Bandits call their rewards R, so Coq's reals go by this name too. *)
Notation real := R (only parsing).

(** The kernel has no subtraction: it multiplies by -1. *)
Notation "− x" := (-1 * x) (at level 35, right associativity) : R_scope.
Notation "x − y" := (x + -1 * y) (at level 50, left associativity) : R_scope.

(** Nor has it a quantifier for existence. With the excluded middle, this is Coq's own. *)
Notation "∃ x .. y , p" := (~ (forall x, .. (forall y, ~ p) ..)) (at level 200, x binder, y binder) : type_scope.

Definition If (condition : Prop) (a b : real) : real := if excluded_middle_informative condition then a else b.

(** An integer is a real that is whole, and it may stand wherever a real may. *)
Record integer := { value :> real; is_whole : exists z, value = IZR z }.

Definition of_Z (z : Z) : integer := {| value := IZR z; is_whole := ex_intro _ z eq_refl |}.
Definition floor (x : real) : integer := of_Z (Int_part x).

Fixpoint fold (operation : real -> real -> real) (empty : real) (f : integer -> real) (n : nat) : real :=
  match n with O => empty | S before => operation (fold operation empty f before) (f (of_Z (Z.of_nat n))) end.

(** f 1 + … + f n, and f 1 * … * f n. Both are empty if n < 1. *)
Definition Sum (n : integer) (f : integer -> real) : real := fold Rplus 0 f (Z.to_nat (Int_part n)).
Definition Product (n : integer) (f : integer -> real) : real := fold Rmult 1 f (Z.to_nat (Int_part n)).

(** The same operations where an integer is called for. Each has the value that it has among the reals. *)
Module Integer.
  Local Notation whole x := (exists z, x = IZR z).

  Lemma plus_whole a b : whole a -> whole b -> whole (a + b).
  Proof. intros [x ->] [y ->]. exists (x + y)%Z. now rewrite plus_IZR. Qed.

  Lemma mult_whole a b : whole a -> whole b -> whole (a * b).
  Proof. intros [x ->] [y ->]. exists (x * y)%Z. now rewrite mult_IZR. Qed.

  Lemma pow_whole (a : integer) n : whole (a ^ n).
  Proof. destruct (is_whole a) as [x ->]. rewrite pow_IZR. eauto. Qed.

  Lemma abs_whole (a : integer) : whole (Rabs a).
  Proof. destruct (is_whole a) as [x ->]. rewrite <- abs_IZR. eauto. Qed.

  Lemma choice_whole {P Q} (test : {P} + {Q}) (a b : integer) : whole (if test then value a else value b).
  Proof. destruct test; apply is_whole. Qed.

  Lemma fold_whole operation empty (f : integer -> integer) n :
    (forall a b, whole a -> whole b -> whole (operation a b)) -> whole (fold operation (IZR empty) (fun j => f j) n).
  Proof. intro closed. induction n; simpl; eauto using is_whole. Qed.

  Definition plus (a b : integer) := Build_integer (a + b) (plus_whole a b (is_whole a) (is_whole b)).
  Definition mult (a b : integer) := Build_integer (a * b) (mult_whole a b (is_whole a) (is_whole b)).
  Definition pow (a : integer) (n : nat) := Build_integer (a ^ n) (pow_whole a n).
  Definition Rabs (a : integer) := Build_integer (Rabs a) (abs_whole a).
  Definition Rmax (a b : integer) := Build_integer (Rmax a b) (choice_whole _ b a).
  Definition Rmin (a b : integer) := Build_integer (Rmin a b) (choice_whole _ a b).
  Definition If (condition : Prop) (a b : integer) := Build_integer (If condition a b) (choice_whole _ a b).
  Definition Sum n (f : integer -> integer) := Build_integer (Sum n (fun j => f j)) (fold_whole _ 0 f _ plus_whole).
  Definition Product n (f : integer -> integer) :=
    Build_integer (Product n (fun j => f j)) (fold_whole _ 1 f _ mult_whole).

  (* Unfolding these first keeps Coq from unfolding the real functions when it compares two terms. *)
  Strategy expand [value of_Z plus mult pow Rabs Rmax Rmin If Sum Product].

  Inductive numeral := Numeral (z : Z).
  Definition printed (n : numeral) : Z := let (z) := n in z.
End Integer.

(** So (k * m + 1)%int is an integer. *)
Declare Scope integer_scope.
Delimit Scope integer_scope with int.
Number Notation integer Integer.Numeral Integer.printed
  (via Integer.numeral mapping [of_Z => Integer.Numeral]) : integer_scope.
Infix "+" := Integer.plus : integer_scope.
Infix "*" := Integer.mult : integer_scope.
Infix "^" := Integer.pow : integer_scope.
Notation "− x" := (-1 * x)%int : integer_scope.
Notation "x − y" := (x + -1 * y)%int : integer_scope.

(** f is differentiable at x, and f'(x) = d. *)
Notation HasDerivative := derivable_pt_lim (only parsing).

Lemma LambertW_exists x : {w | − exp (-1) <= x -> -1 <= w /\ w * exp w = x}.
Proof.
  destruct (Rle_dec (− exp (-1)) x) as [inside | outside]; [| exists 0; tauto].
  pose proof (Rle_abs x). pose proof (Rabs_pos x). pose proof (exp_ineq1_le (Rabs x)).
  assert (0 <= Rabs x * exp (Rabs x) - x) by nra.
  destruct (IVT_cor (fun w => w * exp w - x) (-1) (Rabs x)) as [w root]; [reg | lra | nra | exists w; lra].
Qed.

(** The principal branch of Lambert's W. *)
Definition LambertW (x : real) : real := proj1_sig (LambertW_exists x).

(** Outcomes, with an expectation that obeys three laws. Nothing else is asked of probability.
    The laws speak of all functions, so Lebesgue's integral is not an instance. Spaces.v has the finite ones. *)
Record Space := {
  outcome :> Type;
  some_outcome : outcome;
  E : (outcome -> real) -> real;
  Integrable : (outcome -> real) -> Prop;
  constant_law : forall c, Integrable (fun _ => c) /\ E (fun _ => c) = c;
  linear_law : forall c X Y, Integrable X /\ Integrable Y ->
    Integrable (fun omega => c * X omega + Y omega) /\ E (fun omega => c * X omega + Y omega) = c * E X + E Y;
  dominated_law : forall X Y, Integrable Y /\ (forall omega, 0 <= X omega /\ X omega <= Y omega) ->
    Integrable X /\ 0 <= E X;
}.
