(** What the kernel's rules take for granted about equality, integers and choices. *)

Require Import Lra Lia Classical ClassicalDescription FunctionalExtensionality PropExtensionality.
From Banditproof Require Import Language.

Lemma same_integer (a b : integer) : a = b :> real -> a = b.
Proof. destruct a, b. simpl. intros ->. f_equal. apply proof_irrelevance. Qed.

Lemma same_truth (P Q : Prop) : (P <-> Q) -> P = Q.
Proof. apply propositional_extensionality. Qed.

Lemma same_function {A B} (f g : A -> B) : (forall x, f x = g x) -> f = g.
Proof. apply functional_extensionality. Qed.

Lemma applied {A B} {f g : A -> B} {x y} : f = g -> x = y -> f x = g y.
Proof. now intros -> ->. Qed.

Lemma equivalent {P Q : Prop} : P = Q -> (P <-> Q).
Proof. now intros ->. Qed.

Lemma no_integer_between (n : integer) : n <= 0 \/ 1 <= n.
Proof. destruct (is_whole n) as [z ->]. destruct (Z_le_gt_dec z 0); [left | right]; apply IZR_le; lia. Qed.

Lemma If_cases (P : Prop) a b : (P -> If P a b = a) /\ (~ P -> If P a b = b).
Proof. unfold If. destruct excluded_middle_informative; tauto. Qed.

Lemma Rmax_cases a b : (b <= a -> Rmax a b = a) /\ (~ b <= a -> Rmax a b = b).
Proof. unfold Rmax. destruct Rle_dec; lra. Qed.

Lemma Rmin_cases a b : (a <= b -> Rmin a b = a) /\ (~ a <= b -> Rmin a b = b).
Proof. unfold Rmin. destruct Rle_dec; lra. Qed.

Lemma Rabs_cases a : (0 <= a -> Rabs a = a) /\ (~ 0 <= a -> Rabs a = − a).
Proof. unfold Rabs. destruct Rcase_abs; lra. Qed.

(** Where x first occurs in a list. So real numbers can tell any few functions or outcomes apart. *)
Fixpoint place {A} (all : list A) (x : A) : real :=
  match all with nil => 0 | cons first rest => If (x = first) 0 (1 + place rest x) end.

Lemma place_nonnegative {A} all (x : A) : 0 <= place all x.
Proof. induction all; simpl; [| unfold If; destruct excluded_middle_informative]; lra. Qed.

Lemma same_place {A} all (x y : A) : List.In x all -> (x = y) = (place all x = place all y).
Proof.
  intro listed. apply same_truth. split; [now intros -> |].
  induction all as [| first rest IH]; simpl in *; [tauto |].
  pose proof (place_nonnegative rest x). pose proof (place_nonnegative rest y).
  unfold If. do 2 destruct excluded_middle_informative; intro; try lra; try congruence.
  apply IH; [destruct listed; congruence || assumption | lra].
Qed.
